package org.textspool.spool;

import java.io.IOException;

/**
 * The right to serve one hook, which is apart from the right to drain the queue. For one thread.
 */
public interface HookLock {
  /**
   * Takes the lock or keeps it, and answers whether it is held. To be called several times a
   * second.
   */
  boolean hold() throws IOException;

  /** Does nothing unless it is held. */
  void release() throws IOException;
}
