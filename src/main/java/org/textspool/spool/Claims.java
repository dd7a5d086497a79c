package org.textspool.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;
import org.textspool.message.FileName;
import org.textspool.util.Disk;
import org.textspool.util.SharedSync;

/**
 * Moves files between the queue and one node's folder of claimed ones.
 *
 * <p>Guarantee: a claimed file has one owner, and no move replaces another file. The commit point
 * of a claim is one rename, and the new name holds the id and the old name, so the folder alone
 * tells what was under way. Assumes that all folders are on one POSIX file system.
 */
public final class Claims {
  private static final int ID_LENGTH = 36;
  private static final int LONGEST_NAME = 255;

  private final QueueLayout layout;
  private final Path folder;
  private final Map<Place, SharedSync> syncs = new EnumMap<>(Place.class);
  private final SharedSync ownSync;

  Claims(QueueLayout layout, Path folder) {
    this.layout = layout;
    this.folder = folder;
    this.ownSync = new SharedSync(folder);
    for (Place place : Place.values()) {
      syncs.put(place, new SharedSync(place.in(layout)));
    }
  }

  /** Fails if the disk is full or the queue is read-only, so that sending must not start. */
  public static Claims create(QueueLayout layout, String node) throws IOException {
    Claims claims = new Claims(layout, Files.createDirectories(layout.claimed().resolve(node)));
    Disk.sync(layout.claimed());
    claims.checkWritable();
    return claims;
  }

  /** Renames a dead node's folder, so that it can move none of those files if it only slept. */
  public static Claims takeOver(QueueLayout layout, String dead, String by) throws IOException {
    Path ours = layout.claimed().resolve(dead + "." + by);
    for (Path folder : Disk.list(layout.claimed())) {
      if (nodeOf(folder).equals(dead)) {
        Files.move(folder, ours, ATOMIC_MOVE);
      }
    }
    return new Claims(layout, Files.createDirectories(ours));
  }

  /** The files that each node has claimed. */
  public static Map<String, List<Claim>> all(QueueLayout layout) throws IOException {
    Map<String, List<Claim>> all = new HashMap<>();
    for (Path folder : Disk.list(layout.claimed())) {
      if (Files.isDirectory(folder)) {
        all.put(nodeOf(folder), lookInto(folder));
      }
    }
    return all;
  }

  /** The node that has this message's file, if any has. */
  public static Optional<String> holderOf(QueueLayout layout, String id, FileName name)
      throws IOException {
    return folderWith(layout, id, name).map(Claims::nodeOf);
  }

  /** Where this message's file lies, if it is claimed. */
  public static Optional<Path> pathOf(QueueLayout layout, String id, FileName name)
      throws IOException {
    return folderWith(layout, id, name).map(folder -> placeFor(id, name, folder));
  }

  public static List<Claim> lookInto(Path folder) throws IOException {
    List<Claim> found = new ArrayList<>();
    for (Path entry : Disk.list(folder)) {
      String name = FileName.of(entry).escaped();
      if (name.startsWith(".")) {
        continue;
      }
      if (name.length() > ID_LENGTH + 1) {
        FileName original = new FileName(name.substring(ID_LENGTH + 1));
        found.add(new Claim(name.substring(0, ID_LENGTH), original, entry));
      } else if (Files.isDirectory(entry)) {
        Disk.list(entry).forEach(file -> found.add(new Claim(name, FileName.of(file), file)));
      }
    }
    return found;
  }

  public QueueLayout layout() {
    return layout;
  }

  public Path folder() {
    return folder;
  }

  /** Takes a file out of its producer's reach. Empty if it is gone. */
  public Optional<Claim> claim(Place from, FileName name, String id) throws IOException {
    Claim claim = new Claim(id, name, placeFor(id, name, folder));
    try {
      if (isTooLong(name)) {
        Files.createDirectory(folder.resolve(id));
      }
      Files.move(name.in(from.in(layout)), claim.path(), ATOMIC_MOVE);
      return Optional.of(claim);
    } catch (IOException e) {
      release(claim);
      if (e instanceof NoSuchFileException && Files.isDirectory(folder)) {
        return Optional.empty();
      }
      checkWritable();
      throw new UnusableFileException(
          "user %s cannot move it (%s): clear the folder's sticky bit or the file's lock"
              .formatted(System.getProperty("user.name"), Disk.cause(e)));
    }
  }

  public void delete(Claim claim) throws IOException {
    Files.deleteIfExists(claim.path());
    release(claim);
  }

  public void keep(Claim claim, SentFolder sent) throws IOException {
    sent.put(claim);
    release(claim);
  }

  /**
   * Returns the file to the queue with its time and bytes, under an alias if a producer has taken
   * its name since. A link is the only call in the JDK that refuses to replace atomically. Until
   * the unlink the file is in two places, so the database must have this move as owed.
   */
  public FileName putBack(Claim claim) throws IOException {
    try {
      if (!claim.name().carriesOtherIdThan(claim.id())) {
        link(claim, claim.name().in(layout.root()));
        delete(claim);
        return claim.name();
      }
    } catch (FileSystemException e) {
      // Otherwise the name is taken, or this file system has no hard links.
      Path twin = claim.name().in(layout.root());
      if (FileVersion.of(twin).isPresent() && Files.isSameFile(twin, claim.path())) {
        delete(claim);
        return claim.name();
      }
    }
    return putBackAs(claim, claim.id());
  }

  /** Returns the file under a name with this id in it, which needs no link to be safe. */
  public FileName putBackAs(Claim claim, String id) throws IOException {
    FileName alias = claim.name().aliasFor(id);
    if (Files.exists(alias.in(layout.root()), NOFOLLOW_LINKS)) {
      return putBackAs(claim, UUID.randomUUID().toString());
    }
    Files.move(claim.path(), alias.in(layout.root()), ATOMIC_MOVE);
    release(claim);
    return alias;
  }

  /** Returns the name that it got there. */
  public FileName shelve(Claim claim, Place target, ReasonFile why) throws IOException {
    FileName name = new DeadLetterFolder(target.in(layout)).put(claim.path(), claim.name(), why);
    release(claim);
    return name;
  }

  /** Makes the moves so far between this folder and these survive a power cut. */
  public void sync(Set<Place> places) throws IOException {
    ownSync.sync();
    for (Place place : places) {
      if (place == Place.QUEUE || Files.isDirectory(place.in(layout))) {
        requireNonNull(syncs.get(place)).sync();
      }
    }
  }

  /** Deletes the folder unless it holds a message, and answers whether it did. */
  public boolean removeIfEmpty() throws IOException {
    boolean empty =
        Files.isDirectory(folder) && lookInto(folder).isEmpty() && !new Splitter(this).isAtWork();
    if (empty) {
      PathUtils.deleteDirectory(folder);
      Disk.sync(layout.claimed());
    }
    return empty;
  }

  private void checkWritable() throws IOException {
    for (Path place : List.of(layout.root(), folder)) {
      Path probe = place.resolve(".probe-" + UUID.randomUUID());
      try {
        Files.write(probe, new byte[1]);
      } catch (IOException e) {
        throw new FileSystemException(place.toString(), null, Disk.cause(e));
      } finally {
        if (Files.exists(probe)) {
          Files.delete(probe);
        }
      }
    }
  }

  private void link(Claim claim, Path target) throws IOException {
    try {
      Files.createLink(target, claim.path());
    } catch (FileAlreadyExistsException e) {
      throw e;
    } catch (FileSystemException e) {
      // Linux refuses to link another user's file, so it first becomes our own.
      Path copy = folder.resolve("." + claim.id());
      Files.copy(claim.path(), copy, StandardCopyOption.REPLACE_EXISTING, NOFOLLOW_LINKS);
      Files.setLastModifiedTime(copy, Files.getLastModifiedTime(claim.path()));
      Disk.sync(copy);
      Files.move(copy, claim.path(), ATOMIC_MOVE);
      Files.createLink(target, claim.path());
    }
  }

  private void release(Claim claim) throws IOException {
    if (isTooLong(claim.name())) {
      Files.deleteIfExists(folder.resolve(claim.id()));
    }
  }

  private static Optional<Path> folderWith(QueueLayout layout, String id, FileName name)
      throws IOException {
    return Disk.list(layout.claimed()).stream()
        .filter(folder -> Files.exists(placeFor(id, name, folder), NOFOLLOW_LINKS))
        .findFirst();
  }

  private static String nodeOf(Path folder) {
    return FileName.of(folder).escaped().split("\\.", 2)[0];
  }

  private static Path placeFor(String id, FileName name, Path folder) {
    return isTooLong(name)
        ? name.in(folder.resolve(id))
        : new FileName(id + "." + name.escaped()).in(folder);
  }

  private static boolean isTooLong(FileName name) {
    return ID_LENGTH + 1 + name.byteLength() > LONGEST_NAME;
  }
}
