package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.textspool.message.FileName;

/** The record of attempts, which is also the retry schedule. Safe for all workers at once. */
public interface Journal extends Closeable {
  /** Replaces the message's entry. On return it survives the death of this process. */
  void record(JournalEntry entry) throws IOException;

  /** Makes all that was recorded, and the claims before it, survive a power cut. */
  void sync() throws IOException;

  /** Drops the entry of a message whose file has left the queue for good. */
  void forget(String id) throws IOException;

  /** As {@link #forget}, unless a worker has recorded something newer. */
  void forgetIfStill(JournalEntry entry) throws IOException;

  Optional<JournalEntry> find(String id) throws IOException;

  /** The entry of the file that waits under this name, if it is still the same file. */
  Optional<JournalEntry> waiting(FileName name, FileVersion version) throws IOException;

  List<JournalEntry> entries() throws IOException;

  /** Called about once a second, for whatever keeps the journal durable and small. */
  void maintain() throws IOException;
}
