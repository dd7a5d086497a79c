package org.textspool.job;

import java.io.Closeable;
import java.io.IOException;
import org.textspool.delivery.QueueOwner;

/** Where an execution gets the owner of its queue: the command line has one, a server opens one. */
public interface OwnerSource {
  /** An owner, and what to do when the execution is done with it. */
  record Loan(QueueOwner owner, Closeable giveBack) {}

  Loan borrow(long execution) throws IOException;

  /** Whether the batch runtime was asked to stop the execution. */
  boolean isStopping(long execution);

  /** Told when an execution has ended, before its owner is given back. */
  void ended(long execution, QueueOwner.Result result);
}
