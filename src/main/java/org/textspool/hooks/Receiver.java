package org.textspool.hooks;

import java.io.Closeable;

/** Where a hook's events go, one at a time. */
interface Receiver extends Closeable {
  /** Blocks until there is an answer, or {@link #abort} is called. */
  HookResponse deliver(HookEvent event) throws InterruptedException;

  /** Ends the delivery that another thread is making. */
  void abort();
}
