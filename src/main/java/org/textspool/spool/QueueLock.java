package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** The right to drain a queue. It ends with its holder's process, however that ends. */
public interface QueueLock extends Closeable {
  /** Whether someone has asked the holder to stop. Called several times a second. */
  boolean isStopRequested() throws IOException;

  /** Takes over the claimed files of holders that died while this one ran. */
  default List<Claims> inherit() throws IOException {
    return List.of();
  }

  /** Whether another holder has claimed files, which may yet come back to the queue. */
  default boolean othersHaveClaims() throws IOException {
    return false;
  }

  /** Whether the others took this holder for dead, so that it must start afresh. */
  default boolean isLost() {
    return false;
  }

  /** The holder is stopping, so nothing may wait long for a database any more. */
  default void hurry() {}
}
