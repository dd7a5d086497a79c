package org.textspool.spool;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.textspool.format.JsonFormat;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;

/**
 * Adds messages to a queue. It needs no access to {@code .textspool}, so any user in the queue's
 * group can be one.
 *
 * <p>Guarantee: a message appears whole, under a name that no other has, and survives a power cut
 * once {@link #enqueue} has returned. The commit point is a rename.
 */
public final class Enqueuer {
  private static final String DRAFT = ".textspool-";
  private final Path queue;
  private final Clock clock;
  private final PosixFileAttributes folder;
  private Instant lastStamp = Instant.EPOCH;

  public Enqueuer(Path queue, Clock clock) throws IOException {
    this.queue = queue;
    this.clock = clock;
    this.folder = Files.readAttributes(queue, PosixFileAttributes.class);
  }

  /** Returns the id that it will be sent under. */
  public String enqueue(Message message) throws IOException, BadInputException {
    String id = UUID.randomUUID().toString();
    enqueue(id, contentOf(message));
    return id;
  }

  public void enqueue(String id, byte[] content) throws IOException {
    Path draft = queue.resolve(DRAFT + id + ".tmp");
    try {
      write(draft, content, nextStamp());
      Disk.sync(draft);
      Files.move(draft, FileName.forNew(id).in(queue), ATOMIC_MOVE);
    } catch (IOException e) {
      Files.deleteIfExists(draft);
      throw e;
    }
    Disk.sync(queue);
  }

  /**
   * Finishes or clears away what an {@code enqueue} that died has left under any of these names.
   */
  public static void tidy(Path queue, Collection<FileName> names, Clock clock) throws IOException {
    for (FileName name : names) {
      if (name.escaped().equals(ListEnqueuer.FOLDER)) {
        new ListEnqueuer(new Enqueuer(queue, clock), clock).recover();
      } else if (name.escaped().startsWith(DRAFT) && name.escaped().endsWith(".tmp")) {
        Instant abandoned = clock.instant().minus(StagedFiles.ABANDONED_AFTER);
        FileVersion.of(name.in(queue))
            .filter(draft -> draft.modified().isBefore(abandoned))
            .ifPresent(draft -> FileUtils.deleteQuietly(name.in(queue).toFile()));
      }
    }
  }

  public static byte[] contentOf(Message message) throws BadInputException {
    byte[] content = JsonFormat.write(message);
    if (content.length > MessageReader.MAX_BYTES) {
      throw new BadInputException(
          "the message is over the limit of "
              + MessageReader.MAX_BYTES / 1024
              + " KiB: shorten it");
    }
    return content;
  }

  Path queue() {
    return queue;
  }

  /** Each file is stamped later than the last: the kernel's stamps are too coarse to keep order. */
  Instant nextStamp() {

    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    lastStamp = now.isAfter(lastStamp) ? now : lastStamp.plus(1, ChronoUnit.MICROS);
    return lastStamp;
  }

  void write(Path file, byte[] content, Instant modified) throws IOException {
    Files.write(file, content, StandardOpenOption.CREATE_NEW);
    share(file);
    Files.setLastModifiedTime(file, FileTime.from(modified));
  }

  Path sharedFolder(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      share(Files.createDirectories(path));
    }
    return path;
  }

  /** Gives a new file or folder the queue's group and rights, whatever this user's umask. */
  void share(Path path) throws IOException {
    Set<PosixFilePermission> rights = EnumSet.copyOf(folder.permissions());
    if (!Files.isDirectory(path)) {
      rights.removeIf(
          right -> right.name().endsWith("EXECUTE") || right == PosixFilePermission.OTHERS_WRITE);
    }
    PosixFileAttributeView file = Files.getFileAttributeView(path, PosixFileAttributeView.class);
    try {
      file.setGroup(folder.group());
      if ("root".equals(System.getProperty("user.name"))
          && !folder.owner().getName().equals("root")) {
        file.setOwner(folder.owner());
      }
    } catch (FileSystemException e) {
      // Not a member, so the rights that the queue gives its group are not for this file's.
      rights.remove(PosixFilePermission.GROUP_WRITE);
      if (!rights.contains(PosixFilePermission.OTHERS_READ)) {
        rights.remove(PosixFilePermission.GROUP_READ);
      }
    }
    file.setPermissions(rights);
  }
}
