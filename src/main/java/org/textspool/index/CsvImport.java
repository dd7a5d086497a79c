package org.textspool.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;
import org.textspool.message.FileName;
import org.textspool.spool.Enqueuer;
import org.textspool.spool.FileVersion;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;

/**
 * Queues a checked sheet, once.
 *
 * <p>Guarantee: however often it is cut off and run again, each row is queued one time. All files
 * are first written to a folder in {@code .imports}. Renaming that folder is the commit point:
 * before it, a new try starts afresh, and after it, a new try moves on whatever is still there.
 */
public record CsvImport(Enqueuer producer, CsvFile sheet, CsvCheck check) {
  private static final int SYNC_BATCH = 1000;

  /** Returns how many messages this call queued, which is fewer when it finishes an earlier try. */
  public long run(boolean again) throws IOException, BadInputException {
    Path imports = sharedFolder(producer.queue().resolve(".imports"));
    Path ready = imports.resolve(check.identity() + ".ready");
    // Doubles as the lock. It is empty until the import is whole, and then holds the time.
    Path record = imports.resolve(check.identity());
    boolean isNew = !Files.exists(record);
    try (FileChannel channel =
        FileChannel.open(record, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      if (channel.tryLock() == null) {
        throw new BadInputException("the same import is running now: wait for it");
      }
      if (isNew) {
        producer.share(record);
      }
      if (!Files.exists(ready)) {
        if (channel.size() > 0 && !again) {
          Instant when =
              Files.getLastModifiedTime(record).toInstant().truncatedTo(ChronoUnit.SECONDS);
          throw new BadInputException(
              "the same messages were queued at "
                  + when
                  + "; to send them a second time, add --again");
        }
        stage(imports.resolve(check.identity() + ".draft"), ready);
      }
      long queued = publish(ready);
      channel.write(UTF_8.encode(Instant.now().truncatedTo(ChronoUnit.SECONDS) + "\n"));
      channel.force(true);
      Files.delete(ready);
      Disk.sync(imports);
      return queued;
    }
  }

  private void stage(Path draft, Path ready) throws IOException, BadInputException {
    PathUtils.cleanDirectory(sharedFolder(draft));
    List<Path> unsynced = new ArrayList<>();
    String identity =
        sheet.read(
            (line, message, content) -> {
              Path file = FileName.forNew(UUID.randomUUID().toString()).in(draft);
              producer.write(file, content);
              unsynced.add(file);
              if (unsynced.size() == SYNC_BATCH) {
                sync(unsynced);
              }
            });
    if (!identity.equals(check.identity())) {
      PathUtils.deleteDirectory(draft);
      throw new BadInputException("the file changed while it was read: try again when it is whole");
    }
    sync(unsynced);
    Disk.sync(draft);
    Files.move(draft, ready, ATOMIC_MOVE);
    Disk.sync(requireNonNull(ready.getParent()));
  }

  /** In the order of the rows, so that a running watcher sees them in that order too. */
  private long publish(Path ready) throws IOException {
    record Staged(long time, UUID id) {}
    List<Staged> files = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(ready)) {
      for (Path file : entries) {
        files.add(
            new Staged(
                FileVersion.of(file).orElseThrow().modifiedNanos(),
                UUID.fromString(FileName.of(file).embeddedId().orElseThrow())));
      }
    }
    files.sort(Comparator.comparingLong(Staged::time));
    for (Staged file : files) {
      FileName name = FileName.forNew(file.id().toString());
      Files.move(name.in(ready), name.in(producer.queue()), ATOMIC_MOVE);
    }
    Disk.sync(producer.queue());
    return files.size();
  }

  private Path sharedFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      producer.share(Files.createDirectories(folder));
    }
    return folder;
  }

  /** Syncing a batch after writing it lets the file system commit them together. */
  private static void sync(List<Path> files) throws IOException {
    for (Path file : files) {
      Disk.sync(file);
    }
    files.clear();
  }
}
