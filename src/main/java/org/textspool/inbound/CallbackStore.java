package org.textspool.inbound;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.textspool.spool.SpillFolder;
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
  private final Destination database;

  /** Puts a callback into the database. */
  public interface Destination {
    /** Returns once that is synced. */
    void write(Callback callback) throws IOException;
  }

  public CallbackStore(SpillFolder spill, Destination database) {
    this.spill = spill;
    this.database = database;
  }

  public void store(Callback callback) throws IOException {
    try {
      database.write(callback);
    } catch (DatabaseException e) {
      if (!e.isPassing()) {
        throw e;
      }
      spill.add(callback.time(), callback.toJson());
    }
  }

  /** If so, no request may leave: one of them may be a STOP, or show that a message has gone. */
  public boolean hasSpilled() throws IOException {
    return !spill.waiting().isEmpty();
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
      database.write(callback);
      Files.deleteIfExists(file);
    }
  }
}
