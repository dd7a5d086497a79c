package org.textspool.app;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.textspool.job.IdleDetector;
import org.textspool.message.FileName;
import org.textspool.schedule.Scanner;
import org.textspool.util.Threads;

/**
 * Runs the scanner: at once when a file arrives or a pass is asked for, and now and then anyway.
 */
final class ScanLoop implements IdleDetector.Sources, Closeable {
  private static final long BUSY_REST_MILLIS = 25;
  private static final long IDLE_REST_MILLIS = 200;

  /** Longer than the usual lease, so that a run outwaits a node that has just died. */
  private static final Duration OTHER_NODES = Duration.ofSeconds(11);

  private final Scanner scanner;
  private final Consumer<Throwable> onFailure;
  private final ExecutorService threads = Executors.newFixedThreadPool(2, Threads.named("scanner"));
  private final Semaphore wanted = new Semaphore(0);
  private final Semaphore rounds = new Semaphore(0);
  private volatile boolean busy = true;
  private volatile boolean othersBusy;

  ScanLoop(Scanner scanner, Consumer<Throwable> onFailure) {
    this.scanner = scanner;
    this.onFailure = onFailure;
  }

  void start() {
    threads.execute(this::scan);
    threads.execute(() -> scanner.watch(wanted::release));
  }

  void setBusy(boolean running) {
    busy = running;
    wanted.release();
  }

  void setOthersBusy(boolean haveClaims) {
    othersBusy = haveClaims;
  }

  /** Returns after the next round, or after a tenth of a second. */
  void awaitRound() throws InterruptedException {
    boolean unused = rounds.tryAcquire(100, TimeUnit.MILLISECONDS);
  }

  Map<FileName, String> leftWaiting() {
    return scanner.leftWaiting();
  }

  @Override
  public void requestPass() {
    scanner.requestPass();
    wanted.release();
  }

  @Override
  public boolean isCaughtUp() {
    return scanner.isCaughtUp();
  }

  @Override
  public Duration patience() {
    Duration forFiles = scanner.patience();
    return othersBusy && forFiles.isZero() ? OTHER_NODES : forFiles;
  }

  @Override
  public void close() throws IOException {
    threads.shutdown();
    wanted.release();
    scanner.stopWatching();
    Threads.finish(threads);
    scanner.close();
  }

  private void scan() {
    try {
      while (!threads.isShutdown()) {
        boolean more = scanner.round();
        rounds.drainPermits();
        rounds.release();
        if (!more
            && wanted.tryAcquire(
                busy ? BUSY_REST_MILLIS : IDLE_REST_MILLIS, TimeUnit.MILLISECONDS)) {
          wanted.drainPermits();
        }
      }
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      onFailure.accept(e);
    }
  }
}
