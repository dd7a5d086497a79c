package org.textspool.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.Closeable;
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
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;
import org.textspool.message.FileName;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;

/**
 * Adds many messages to a queue, once.
 *
 * <p>Guarantee: however often it is cut off and run again, each message is queued one time. All
 * files are first written to a folder in {@code .imports}. Renaming that folder is the commit
 * point: before it, a new try starts afresh, and after it, a new try moves on whatever is still
 * there.
 */
public final class BatchEnqueuer implements Closeable {
  private static final int SYNC_BATCH = 1000;

  private final Enqueuer enqueuer;
  private final Path imports;
  private final Path draft;
  private final Path ready;
  private final List<Path> unsynced = new ArrayList<>();

  /** Doubles as the lock. It is empty until the batch is whole, and then holds the time. */
  private final Path record;

  private final FileChannel channel;

  /** Batches of the same identity are tries of one batch. */
  public BatchEnqueuer(Enqueuer enqueuer, String identity) throws IOException, BadInputException {
    this.enqueuer = enqueuer;
    imports = sharedFolder(enqueuer.queue().resolve(".imports"));
    draft = imports.resolve(identity + ".draft");
    ready = imports.resolve(identity + ".ready");
    record = imports.resolve(identity);
    boolean isNew = !Files.exists(record);
    channel = FileChannel.open(record, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (channel.tryLock() == null) {
        throw new BadInputException("the same import is running now: wait for it");
      }
      if (isNew) {
        enqueuer.share(record);
      }
    } catch (IOException | BadInputException e) {
      channel.close();
      throw e;
    }
  }

  /** Whether an earlier try got past the commit point, so that only {@link #publish} is left. */
  public boolean isCommitted() {
    return Files.exists(ready);
  }

  /** When the same batch was last queued whole. */
  public Optional<Instant> queuedAt() throws IOException {
    return channel.size() == 0
        ? Optional.empty()
        : Optional.of(Files.getLastModifiedTime(record).toInstant());
  }

  public void begin() throws IOException {
    PathUtils.cleanDirectory(sharedFolder(draft));
  }

  public void add(byte[] content) throws IOException {
    Path file = FileName.forNew(UUID.randomUUID().toString()).in(draft);
    enqueuer.write(file, content);
    unsynced.add(file);
    if (unsynced.size() == SYNC_BATCH) {
      sync();
    }
  }

  public void discard() throws IOException {
    PathUtils.deleteDirectory(draft);
  }

  public void commit() throws IOException {
    sync();
    Disk.sync(draft);
    Files.move(draft, ready, ATOMIC_MOVE);
    Disk.sync(imports);
  }

  /** Moves them in the order of adding, so that a watcher sees that too. Returns how many. */
  public long publish() throws IOException {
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
      Files.move(name.in(ready), name.in(enqueuer.queue()), ATOMIC_MOVE);
    }
    Disk.sync(enqueuer.queue());
    channel.write(UTF_8.encode(Instant.now().truncatedTo(ChronoUnit.SECONDS) + "\n"));
    channel.force(true);
    Files.delete(ready);
    Disk.sync(imports);
    return files.size();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private Path sharedFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      enqueuer.share(Files.createDirectories(folder));
    }
    return folder;
  }

  /** Syncing many files after writing them lets the file system commit them together. */
  private void sync() throws IOException {
    for (Path file : unsynced) {
      Disk.sync(file);
    }
    unsynced.clear();
  }
}
