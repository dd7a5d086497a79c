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
import java.util.function.LongConsumer;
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
  private static final String ID_FILE = ".id";

  private final Enqueuer enqueuer;
  private final Imports imports;
  private final String identity;
  private final Path draft;
  private final Path ready;
  private final List<Path> unsynced = new ArrayList<>();

  /** To the record, which doubles as the lock. */
  private final FileChannel channel;

  private long added;

  /** Batches of the same identity are tries of one batch. */
  public BatchEnqueuer(Enqueuer enqueuer, String identity) throws IOException, BadInputException {
    this.enqueuer = enqueuer;
    this.identity = identity;
    imports = new Imports(enqueuer.queue());
    draft = sharedFolder(imports.folder()).resolve(identity + ".draft");
    ready = imports.ready(identity);
    Path record = imports.record(identity);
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

  public void begin(ImportId id) throws IOException {
    PathUtils.cleanDirectory(sharedFolder(draft));
    write(draft.resolve(ID_FILE), (id.name() + "\n").getBytes(UTF_8));
  }

  /** Returns how many have been added. */
  public long add(ImportId id, int row, byte[] content) throws IOException {
    write(FileName.forNew(id.messageId(row)).in(draft), content);
    return ++added;
  }

  public void discard() throws IOException {
    PathUtils.deleteDirectory(draft);
  }

  public void commit() throws IOException {
    sync();
    Disk.sync(draft);
    Files.move(draft, ready, ATOMIC_MOVE);
    Disk.sync(imports.folder());
  }

  /** Moves them in the order of adding, so that a watcher sees that too. Returns how many. */
  public long publish(LongConsumer progress) throws IOException {
    record Staged(long time, UUID id) {}
    List<Staged> files = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(ready, "*.json")) {
      for (Path file : entries) {
        files.add(
            new Staged(
                FileVersion.of(file).orElseThrow().modifiedNanos(),
                UUID.fromString(FileName.of(file).embeddedId().orElseThrow())));
      }
    }
    files.sort(Comparator.comparingLong(Staged::time));
    announceId();
    long moved = 0;
    for (Staged file : files) {
      FileName name = FileName.forNew(file.id().toString());
      Files.move(name.in(ready), name.in(enqueuer.queue()), ATOMIC_MOVE);
      progress.accept(++moved);
    }
    Disk.sync(enqueuer.queue());
    channel.write(UTF_8.encode(Instant.now().truncatedTo(ChronoUnit.SECONDS) + "\n"));
    channel.force(true);
    Files.delete(ready);
    Disk.sync(imports.folder());
    return files.size();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** From here on no row counts as taken back, since all that were are in this batch. */
  private void announceId() throws IOException {
    Optional<ImportId> id = Imports.readId(ready.resolve(ID_FILE));
    if (id.isPresent()) {
      Path takenBack = imports.takenBackFile(id.get());
      Files.deleteIfExists(takenBack);
      write(takenBack, new byte[0]);
      Disk.sync(imports.folder());
      Files.move(ready.resolve(ID_FILE), imports.idFile(identity), ATOMIC_MOVE);
    }
  }

  private void write(Path file, byte[] content) throws IOException {
    enqueuer.write(file, content);
    unsynced.add(file);
    if (unsynced.size() == SYNC_BATCH) {
      sync();
    }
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
