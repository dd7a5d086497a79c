package org.textspool.spool;

import java.io.IOException;

/** The record of attempts, which is also the retry schedule. Safe for all workers at once. */
public interface Journal extends JournalView {
  /** Is given one entry after another. */
  interface Visitor {
    void visit(JournalEntry entry) throws IOException;
  }

  /** Replaces the message's entry. On return it survives the death of this process. */
  void record(JournalEntry entry) throws IOException;

  /** As {@link #record}, unless a worker has begun a later attempt. */
  void recordUnlessOvertaken(JournalEntry entry) throws IOException;

  /** Makes all that was recorded, and the claims before it, survive a power cut. */
  void sync() throws IOException;

  /** Drops the entry of a message whose file has left the queue for good. */
  void forget(String id) throws IOException;

  /** As {@link #forget}, unless a worker has recorded something newer. */
  void forgetIfStill(JournalEntry entry) throws IOException;

  void forEach(Visitor visitor) throws IOException;

  /** Called about once a second, for whatever keeps the journal durable and small. */
  void maintain() throws IOException;
}
