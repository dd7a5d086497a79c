package org.textspool.util;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.input.ProxyInputStream;

/** Lets only a few requests at a time do what takes much memory, and turns the rest away. */
public final class Bulkhead {
  /** Each holds a thread while it waits. */
  private static final int MOST_WAITING = 16;

  private final Semaphore free;
  private final Duration patience;
  private final String what;

  /**
   * @param what the requests, in the plural
   */
  public Bulkhead(int atOnce, Duration patience, String what) {
    this.free = new Semaphore(atOnce, true);
    this.patience = patience;
    this.what = what;
  }

  /** It costs nothing until it is taken. */
  public Slot slot() {
    return new Slot();
  }

  /** One request's slot, which closing gives back. */
  public final class Slot implements AutoCloseable {
    private boolean taken;

    private Slot() {}

    /** May be called again. */
    public void take() throws IOException {
      try {
        taken =
            taken
                || (free.getQueueLength() < MOST_WAITING
                    && free.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      if (!taken) {
        throw new IOException("too many " + what + " are being served: try again");
      }
    }

    /** The same stream, which takes this slot once it has given more than so many bytes. */
    public InputStream past(int bytes, InputStream body) {
      return new ProxyInputStream(body) {
        private long read;

        @Override
        protected void afterRead(int count) throws IOException {
          read += count;
          if (read > bytes) {
            take();
          }
        }
      };
    }

    @Override
    public void close() {
      if (taken) {
        taken = false;
        free.release();
      }
    }
  }
}
