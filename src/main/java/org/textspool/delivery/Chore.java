package org.textspool.delivery;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** A task repeated on a thread of its own, until it is closed or fails. */
final class Chore implements AutoCloseable {
  /** One round of the task. */
  interface Round {
    /** Returns the rest before the next round. */
    Duration run() throws IOException;
  }

  private final Thread thread;
  private volatile boolean closed;

  Chore(String name, Round round, Consumer<StopReason> onFailure) {
    thread = new Thread(() -> repeat(round, onFailure), name);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  void hurry() {
    LockSupport.unpark(thread);
  }

  @Override
  public void close() {
    closed = true;
    hurry();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void repeat(Round round, Consumer<StopReason> onFailure) {
    try {
      while (!closed) {
        LockSupport.parkNanos(round.run().toNanos());
      }
    } catch (IOException e) {
      onFailure.accept(StopReason.after(e));
    } catch (RuntimeException | Error e) {
      onFailure.accept(Drain.crashed(e));
      throw e;
    }
  }
}
