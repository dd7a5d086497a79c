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
import org.textspool.schedule.Feeder;
import org.textspool.schedule.Inspector;
import org.textspool.schedule.Scanner;
import org.textspool.util.Threads;

/** Runs the scanner and the feeder: at once when there is news, and now and then anyway. */
final class ScanLoop implements IdleDetector.Sources, Closeable {
  private static final long REST_MILLIS = 100;

  /** Longer than the usual lease, so that a run outwaits a node that has just died. */
  private static final Duration OTHER_NODES = Duration.ofSeconds(11);

  private final Scanner scanner;
  private final Inspector inspector;
  private final Feeder feeder;
  private final Consumer<Throwable> onFailure;
  private final ExecutorService threads = Executors.newFixedThreadPool(3, Threads.named("scanner"));
  private final Semaphore wanted = new Semaphore(0);
  private final Semaphore refills = new Semaphore(0);
  private volatile boolean othersBusy;

  private interface Round {
    void run() throws IOException, InterruptedException;
  }

  ScanLoop(Scanner scanner, Inspector inspector, Feeder feeder, Consumer<Throwable> onFailure) {
    this.scanner = scanner;
    this.inspector = inspector;
    this.feeder = feeder;
    this.onFailure = onFailure;
  }

  void start() {
    repeat(this::scan);
    repeat(this::feed);
    threads.execute(() -> scanner.watch(wanted::release));
  }

  void setOthersBusy(boolean haveClaims) {
    othersBusy = haveClaims;
  }

  void lookAgain(FileName name) {
    scanner.lookAgain(name);
    wanted.release();
  }

  /** Returns after the next refill, or after a tenth of a second. */
  void awaitRefill() throws InterruptedException {
    boolean unused = refills.tryAcquire(REST_MILLIS, TimeUnit.MILLISECONDS);
  }

  Map<FileName, String> leftWaiting() {
    return inspector.leftWaiting();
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
    Duration forFiles = inspector.patience();
    return othersBusy && forFiles.isZero() ? OTHER_NODES : forFiles;
  }

  @Override
  public void close() throws IOException {
    threads.shutdown();
    wanted.release();
    feeder.wake();
    scanner.stopWatching();
    Threads.finish(threads);
    scanner.close();
  }

  private void scan() throws IOException, InterruptedException {
    if (!scanner.round() && wanted.tryAcquire(REST_MILLIS, TimeUnit.MILLISECONDS)) {
      wanted.drainPermits();
    }
  }

  private void feed() throws IOException, InterruptedException {
    feeder.round();
    refills.drainPermits();
    refills.release();
  }

  private void repeat(Round round) {
    threads.execute(
        () -> {
          try {
            while (!threads.isShutdown()) {
              round.run();
            }
          } catch (IOException | InterruptedException | RuntimeException | Error e) {
            onFailure.accept(e);
          }
        });
  }
}
