package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The right to drain a queue. It ends with its owner's process, however that ends. */
public interface QueueLock extends Closeable {
  /** Whether someone has asked the owner to stop. Called several times a second. */
  boolean isStopRequested() throws IOException;

  /** Where the owner publishes its {@link NodeStatus} while it runs. */
  Path statusFile();

  /** Takes over the claimed files of owners that died while this one ran. */
  default List<Claims> takeOverFromDead() throws IOException {
    return List.of();
  }

  /** Whether another owner has claimed files, which may yet come back to the queue. */
  default boolean othersHaveClaims() throws IOException {
    return false;
  }

  /** Whether the others took this owner for dead, so that it must start afresh. */
  default boolean isLost() {
    return false;
  }

  /** The owner is stopping, so nothing may wait long for a database any more. */
  default void beginShutdown() {}
}
