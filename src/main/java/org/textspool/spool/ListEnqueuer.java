package org.textspool.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Disk;

/**
 * Queues the messages of one command for several recipients, with no access to {@code .textspool}.
 *
 * <p>Guarantee: they are queued all or none. Their ids stay in a ticket until they have been
 * reported, so that the same command, run again after a kill, reports those and queues no more. A
 * ticket is locked for as long as its command lives. It counts once it has ids and no draft.
 */
public record ListEnqueuer(Enqueuer files, Clock clock) {
  /** After this the same command is taken for a new one, such as the next day's. */
  private static final Duration TICKET_KEPT = Duration.ofHours(12);

  static final String FOLDER = ".enqueuing";

  private static final String TICKET = ".ids";
  private static final int TRIES = 20;

  /** Tells the user of the ids, in the order of the messages. */
  public interface Report {
    /**
     * @param earlier they were queued by a command that was cut off
     */
    void queued(List<String> ids, boolean earlier);
  }

  /**
   * @param identity the same for each try of one command, and safe as a file's name
   */
  public void enqueue(String identity, List<byte[]> contents, Report report) throws IOException {
    try {
      for (Path ticket : tickets()) {
        if (nameOf(ticket).startsWith(identity) && resume(ticket, report)) {
          return;
        }
      }
      Map<String, byte[]> messages = new LinkedHashMap<>();
      contents.forEach(content -> messages.put(UUID.randomUUID().toString(), content));
      Path ticket = folder().resolve(identity + "-" + UUID.randomUUID() + TICKET);
      try (FileChannel lock = create(ticket)) {
        lock.lock();
        commit(ticket, lock, messages);
        finish(ticket, List.copyOf(messages.keySet()), false, report);
      }
    } finally {
      removeFolderIfEmpty();
    }
  }

  /** Publishes what was committed, and clears away the drafts of commands that have died. */
  public void recover() {
    try {
      if (Files.isDirectory(folder(), NOFOLLOW_LINKS)) {
        finishOrClearAll();
        removeFolderIfEmpty();
      }
    } catch (IOException e) {
      // It has just been finished, or is another user's. Neither is a reason for the caller to
      // fail.
      Logger.getLogger("textspool").log(Level.FINE, "What an enqueue left is left for later", e);
    }
  }

  private void finishOrClearAll() throws IOException {
    for (Path ticket : tickets()) {
      StagedFiles staged = stagedFor(ticket);
      if (staged.isDraft() || isExpired(ticket)) {
        clear(ticket);
      }
    }
    for (StagedFiles staged : StagedFiles.in(files, folder())) {
      staged.publish();
      if (!Files.exists(folder().resolve(staged.name() + TICKET))) {
        staged.discard();
      }
    }
  }

  private void commit(Path ticket, FileChannel lock, Map<String, byte[]> messages)
      throws IOException {
    StagedFiles staged = stagedFor(ticket);
    try {
      staged.write(messages);
      Disk.sync(files.queue());
      Disk.sync(folder());
      IOUtils.write(String.join("\n", messages.keySet()), Channels.newOutputStream(lock), UTF_8);
      lock.force(true);
      staged.commit();
    } catch (IOException e) {
      delete(ticket);
      staged.discard();
      throw e;
    }
  }

  private boolean resume(Path ticket, Report report) throws IOException {
    try (FileChannel lock = lockIfLeft(ticket)) {
      StagedFiles staged = stagedFor(ticket);
      if (lock == null
          || lock.size() == 0
          || staged.isDraft()
          || (isExpired(ticket) && !staged.isReady())) {
        return false;
      }
      finish(ticket, IOUtils.readLines(Channels.newInputStream(lock), UTF_8), true, report);
      return true;
    }
  }

  private void finish(Path ticket, List<String> ids, boolean earlier, Report report)
      throws IOException {
    stagedFor(ticket).publish();
    report.queued(ids, earlier);
    delete(ticket);
  }

  private void clear(Path ticket) throws IOException {
    try (FileChannel lock = lockIfLeft(ticket)) {
      if (lock != null && (stagedFor(ticket).isDraft() || isExpired(ticket))) {
        delete(ticket);
      }
    }
  }

  /** Null if its command lives, or has finished with it. */
  private static @Nullable FileChannel lockIfLeft(Path ticket) throws IOException {
    FileChannel channel = null;
    boolean left = false;
    try {
      channel = FileChannel.open(ticket, StandardOpenOption.READ, StandardOpenOption.WRITE);
      left = channel.tryLock() != null && Files.exists(ticket);
      return left ? channel : null;
    } catch (NoSuchFileException | AccessDeniedException | OverlappingFileLockException e) {
      return null;
    } finally {
      if (!left) {
        IOUtils.close(channel);
      }
    }
  }

  /** Another command may be removing the folder just now, or may not have shared it yet. */
  private FileChannel create(Path ticket) throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        files.sharedFolder(folder());
        files.share(Files.createFile(ticket));
        return FileChannel.open(ticket, StandardOpenOption.WRITE);
      } catch (NoSuchFileException | AccessDeniedException | FileAlreadyExistsException e) {
        if (tries == TRIES) {
          throw e;
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
    }
  }

  /** A ticket that came back after a power cut would swallow a command that is meant anew. */
  private void delete(Path ticket) throws IOException {
    try (FileChannel parent = FileChannel.open(folder())) {
      Files.deleteIfExists(ticket);
      parent.force(true);
    }
  }

  /** The next command then makes it with the rights that the queue has at that time. */
  private boolean removeFolderIfEmpty() {
    return folder().toFile().delete();
  }

  private boolean isExpired(Path ticket) {
    return ticket.toFile().lastModified() < clock.instant().minus(TICKET_KEPT).toEpochMilli();
  }

  private List<Path> tickets() throws IOException {
    return Disk.list(folder()).stream().filter(file -> file.toString().endsWith(TICKET)).toList();
  }

  private StagedFiles stagedFor(Path ticket) {
    return new StagedFiles(files, folder(), nameOf(ticket));
  }

  private static String nameOf(Path ticket) {
    return String.valueOf(ticket.getFileName()).replace(TICKET, "");
  }

  private Path folder() {
    return files.queue().resolve(FOLDER);
  }
}
