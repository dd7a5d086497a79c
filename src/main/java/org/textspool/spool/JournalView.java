package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import org.textspool.message.FileName;

/** Looking entries up, which needs no lock on the queue. */
public interface JournalView extends Closeable {
  Optional<JournalEntry> find(String id) throws IOException;

  /** The entry of the file that waits under this name, if it is still the same file. */
  Optional<JournalEntry> waiting(FileName name, FileVersion version) throws IOException;

  @Override
  default void close() throws IOException {}
}
