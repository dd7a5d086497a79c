package org.textspool.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.util.Disk;

/**
 * Moves files between the queue and a folder of claimed ones.
 *
 * <p>Guarantee: a claimed file has one owner, and no move replaces another file. The commit point
 * of a claim is one rename, and the new name holds the id and the old name, so the folder alone
 * tells what was under way. Assumes that both folders are on one POSIX file system.
 */
public final class Claims {
  private static final int ID_LENGTH = 36;
  private static final int LONGEST_NAME = 255;

  private final Path queue;
  private final Path folder;
  private final Set<String> idsInUse = ConcurrentHashMap.newKeySet();

  private final boolean shared;

  private Claims(Path queue, Path folder, boolean shared) {
    this.queue = queue;
    this.folder = folder;
    this.shared = shared;
  }

  /** For the only owner of a queue. */
  public static Claims alone(QueueLayout layout) {
    return new Claims(layout.root(), layout.claimed(), false);
  }

  /** For one of several, with a folder of its own. */
  public static Claims amongOthers(QueueLayout layout, Path folder) {
    return new Claims(layout.root(), folder, true);
  }

  public Path folder() {
    return folder;
  }

  boolean isClaimed(String id) {
    return idsInUse.contains(id);
  }

  /** Gives a whole folder of claims to another owner, or answers false if it is gone. */
  public static boolean handOver(Path folder, Path newName) throws IOException {
    try {
      Files.move(folder, newName, ATOMIC_MOVE);
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  /** Moves all claims from one folder into another, and deletes the first. */
  public static void merge(Path folder, Path into) throws IOException {
    for (Path file : Disk.list(folder)) {
      Files.move(file, into.resolve(file.getFileName()), ATOMIC_MOVE);
    }
    Files.delete(folder);
  }

  /**
   * Empty if the file is gone.
   *
   * @param knownId the id from earlier attempts, used unless another claim has it
   */
  Optional<Claim> claim(FileName name, @Nullable String knownId) throws IOException {
    String id = knownId != null && idsInUse.add(knownId) ? knownId : newId();
    Claim claim = new Claim(id, name, placeFor(id, name));
    try {
      Files.move(name.in(queue), claim.path(), ATOMIC_MOVE);
      return Optional.of(claim);
    } catch (IOException e) {
      release(claim);
      if (e instanceof NoSuchFileException && Files.isDirectory(folder)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** What an earlier owner left behind. */
  List<Claim> leftOver() throws IOException {
    for (Path entry : Disk.list(folder)) {
      if (FileName.of(entry).escaped().startsWith(".")
          || (Files.isDirectory(entry) && Disk.list(entry).isEmpty())) {
        Files.delete(entry);
      }
    }
    List<Claim> found = lookInto(folder);
    found.forEach(claim -> idsInUse.add(claim.id()));
    return found;
  }

  /** The claims in a folder, for those who hold no lock. */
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

  void delete(Claim claim) throws IOException {
    Files.deleteIfExists(claim.path());
    release(claim);
  }

  /**
   * Returns the file to the queue with its time and bytes, or answers false if a producer has taken
   * the name since. A link is the only call in the JDK that refuses to replace atomically.
   *
   * <p>Always false among others: between the link and the unlink the file is in two places, and if
   * this owner died then, one node would send the first and another recover the second.
   */
  boolean putBack(Claim claim) throws IOException {
    if (shared) {
      return false;
    }
    Path target = claim.name().in(queue);
    try {
      link(claim, target);
    } catch (FileAlreadyExistsException e) {
      return false;
    }
    delete(claim);
    return true;
  }

  /** Returns the file under a name with its id in it, which needs no link to be safe. */
  void putBackAs(Claim claim, FileName alias) throws IOException {
    Files.move(claim.path(), alias.in(queue), ATOMIC_MOVE);
    release(claim);
  }

  /** Whether a crash came between the two halves of {@link #putBack}. */
  boolean isBackAlready(Claim claim) throws IOException {
    Path twin = claim.name().in(queue);
    return FileVersion.of(twin).isPresent() && Files.isSameFile(twin, claim.path());
  }

  /** Returns the name that it got there. */
  FileName shelve(Claim claim, DeadLetterFolder target, ReasonFile why) throws IOException {
    FileName name = target.put(claim.path(), claim.name(), why);
    release(claim);
    return name;
  }

  /** Fails if the disk is full or either folder is read-only, so that sending must not start. */
  public void checkWritable() throws IOException {
    for (Path place : List.of(queue, folder)) {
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

  private String newId() {
    String id = UUID.randomUUID().toString();
    idsInUse.add(id);
    return id;
  }

  private Path placeFor(String id, FileName name) throws IOException {
    if (ID_LENGTH + 1 + name.byteLength() <= LONGEST_NAME) {
      return new FileName(id + "." + name.escaped()).in(folder);
    }
    return name.in(Files.createDirectories(folder.resolve(id)));
  }

  private void release(Claim claim) throws IOException {
    Path parent = claim.path().getParent();
    if (parent != null && !parent.equals(folder)) {
      Files.deleteIfExists(parent);
    }
    idsInUse.remove(claim.id());
  }
}
