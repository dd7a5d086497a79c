package org.textspool.search;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Keeps indexing to a small share of the time, by resting in proportion to the work just done. */
final class Throttle {
  /** While the queue is in use, indexing has under 3% of one core. */
  private static final int REST_WHEN_BUSY = 35;

  private static final Duration BUSY_FOR = Duration.ofSeconds(5);
  private static final long LONGEST_NAP = TimeUnit.SECONDS.toNanos(2);

  private final Path queue;
  private final Clock clock;
  private final CountDownLatch stop;
  private long awake = System.nanoTime();

  Throttle(Path queue, Clock clock, CountDownLatch stop) {
    this.queue = queue;
    this.clock = clock;
    this.stop = stop;
  }

  /**
   * @param signOfLife is given every two seconds of a long rest
   * @throws InterruptedIOException once it is to stop
   */
  void rest(IndexFile.Work signOfLife) throws IOException {
    long owed = Math.max(1, System.nanoTime() - awake);
    try {
      while (owed > 0) {
        int factor = isBusy() ? REST_WHEN_BUSY : 1;
        long nap = Math.min(owed * factor, LONGEST_NAP);
        if (stop.await(nap, TimeUnit.NANOSECONDS)) {
          throw new InterruptedIOException();
        }
        owed -= nap / factor;
        signOfLife.run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    awake = System.nanoTime();
  }

  /** Sending moves a file, whichever process or node does it. */
  private boolean isBusy() throws IOException {
    return Files.getLastModifiedTime(queue).toInstant().plus(BUSY_FOR).isAfter(clock.instant());
  }
}
