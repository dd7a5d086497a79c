package org.textspool.inbound;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.textspool.spool.SpillFolder;
import org.textspool.store.Database;
import org.textspool.store.DatabaseException;

/**
 * Keeps what gateways say, also while the database is away, since they do not repeat a call for
 * long. Safe for all threads and processes at once.
 *
 * <p>Guarantee: a callback survives a power cut once {@link #store} has returned. A spilled one is
 * deleted only after the database has it, so it may be written twice, which changes nothing.
 */
public final class CallbackStore {
  private final SpillFolder spill;
  private final IOConsumer<Callback> destination;

  /** The destination puts a callback into the database, and returns once that is synced. */
  public CallbackStore(SpillFolder spill, IOConsumer<Callback> destination) {
    this.spill = spill;
    this.destination = destination;
  }

  public void store(Callback callback) throws IOException {
    try {
      destination.accept(callback);
    } catch (DatabaseException e) {
      if (!e.isPassing()) {
        throw e;
      }
      spill.add(callback.time(), callback.toJson());
    }
  }

  /**
   * A synced write that sees every callback which has been acknowledged, since one may be a STOP or
   * show that a message has gone. The folder is looked at inside the transaction, because that may
   * have waited for the whole of an outage.
   */
  public <T> T writeAfterReplay(Database database, Database.Work<T> work) throws IOException {
    while (true) {
      Optional<T> result =
          database.write(
              Database.Durability.SYNCED,
              tx ->
                  tx.once(spill, any -> spill.waiting().isEmpty())
                      ? Optional.of(work.in(tx))
                      : Optional.empty());
      if (result.isPresent()) {
        return result.get();
      }
      replay();
    }
  }

  /** Returns once all that had been spilled is in the database. */
  public synchronized void replay() throws IOException {
    for (Path file : spill.waiting()) {
      Callback callback;
      try {
        callback = Callback.read(file);
      } catch (NoSuchFileException replayedByAnother) {
        continue;
      }
      destination.accept(callback);
      Files.deleteIfExists(file);
    }
  }
}
