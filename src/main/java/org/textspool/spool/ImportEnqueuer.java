package org.textspool.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.textspool.message.FileName;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;

/**
 * Adds the messages of an import to a queue, once.
 *
 * <p>Guarantee: however often it is cut off and run again, each message is queued one time. Before
 * its files are committed a new try starts afresh, and after that it moves on whatever is left.
 */
public final class ImportEnqueuer implements Closeable {

  private static final FileName ID_FILE = new FileName(".id");

  private final Enqueuer enqueuer;
  private final Imports imports;
  private final String identity;
  private final StagedFiles staged;

  /** To the record, which doubles as the lock. */
  private final FileChannel channel;

  private long added;
  private long published;

  /** Batches of the same identity are tries of one batch. */
  public ImportEnqueuer(Enqueuer enqueuer, String identity) throws IOException, BadInputException {
    this.enqueuer = enqueuer;
    this.identity = identity;
    imports = new Imports(enqueuer.queue());
    staged = new StagedFiles(enqueuer, enqueuer.sharedFolder(imports.folder()), identity);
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
    staged.discard();
    staged.begin();
    staged.add(ID_FILE, (id.name() + "\n").getBytes(UTF_8), enqueuer.nextStamp());
  }

  /** Returns how many have been added. */
  public long add(ImportId id, int row, byte[] content) throws IOException {
    staged.add(FileName.forNew(id.messageId(row)), content, enqueuer.nextStamp());
    return ++added;
  }

  public void discard() throws IOException {
    staged.discard();
  }

  public void commit() throws IOException {
    staged.sync();
    staged.commit();
    Disk.sync(imports.folder());
  }

  /** Returns how many were left to move into the queue. */
  public long publish(LongConsumer progress) throws IOException {
    announceId();
    // First, so that no moment has the messages in the queue and no sign of the import.
    channel.write(UTF_8.encode(Instant.now().truncatedTo(ChronoUnit.SECONDS) + "\n"));
    channel.force(true);
    staged.publish(file -> progress.accept(++published));
    Disk.sync(imports.folder());
    return published;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** From here on no row counts as taken back, since all that were are in this batch. */
  private void announceId() throws IOException {
    Path idFile = ID_FILE.in(imports.ready(identity));
    Optional<ImportId> id = Imports.readId(idFile);
    if (id.isPresent()) {
      Path takenBack = imports.takenBackFile(id.get());
      Files.deleteIfExists(takenBack);
      enqueuer.write(takenBack, new byte[0], enqueuer.nextStamp());
      Disk.sync(imports.folder());
      Files.move(idFile, imports.idFile(identity), ATOMIC_MOVE);
    }
  }
}
