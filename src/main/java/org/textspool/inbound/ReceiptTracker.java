package org.textspool.inbound;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.events.DeliveryProgress;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryPolicy;
import org.textspool.spool.HookLock;
import org.textspool.spool.QueueStore;
import org.textspool.util.Disk;
import org.textspool.util.Printable;
import org.textspool.util.Threads;

/**
 * Runs a queue's {@link ReceiptFollower}, and its poller if it has one, each on a thread of its own
 * and whenever no other process does. That right is apart from the queue's lock.
 */
public final class ReceiptTracker {
  private static final long REST_NANOS = 100_000_000;
  private static final long COMMIT_NANOS = 1_000_000_000;
  private static final long AFTER_FAULT_MILLIS = 2000;

  /** At the end, first for the poller and then for the follower. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final Path state;
  private final EventLog history;
  private final HookLock lock;
  private final Clock clock;
  private final Predicate<String> needsGatewayId;
  private final Consumer<String> announce;
  private final Thread following = Threads.named("receipts").newThread(this::follow);
  private final CountDownLatch ending = new CountDownLatch(1);
  private final CountDownLatch caughtUp = new CountDownLatch(1);
  private @Nullable Thread polling;
  private volatile @Nullable ReceiptFollower follower;

  /**
   * By {@link System#nanoTime}. Once it is set, following also ends when there is nothing to do.
   */
  private volatile @Nullable Long deadline;

  private volatile String lastFault = "";
  private long committedAt = System.nanoTime();

  /**
   * @param needsGatewayId whether the receipts of the gateway with this name may lack our id
   */
  public ReceiptTracker(
      QueueStore store,
      HistoryPolicy policy,
      Clock clock,
      Predicate<String> needsGatewayId,
      Consumer<String> announce)
      throws IOException {
    this.state = store.layout().state();
    this.history = store.history(policy, clock);
    this.lock = store.hookLock(Files.createDirectories(DeliveryProgress.folderIn(state)), clock);
    this.clock = clock;
    this.needsGatewayId = needsGatewayId;
    this.announce = announce;
  }

  public void start(@Nullable ReceiptPoller poller) {
    following.start();
    if (poller != null) {
      polling = Threads.named("receipt-poll").newThread(() -> poll(poller));
      polling.start();
    }
  }

  /** Lets both finish what is due, within a bound. The next process does what is left. */
  public void end() {
    ending.countDown();
    try {
      if (polling != null) {
        polling.join(GRACE.toMillis());
      }
      deadline = System.nanoTime() + GRACE.toNanos();
      LockSupport.unpark(following);
      following.join();
    } catch (InterruptedException e) {
      deadline = System.nanoTime();
      Thread.currentThread().interrupt();
    }
  }

  private void follow() {
    try (history) {
      while (true) {
        // Read first, so that the last step begins after the last line was written.
        Long limit = deadline;
        boolean more = stepOrReport();
        if (limit != null && (!more || System.nanoTime() - limit > 0)) {
          break;
        } else if (!more) {
          caughtUp.countDown();
          LockSupport.parkNanos(REST_NANOS);
        }
      }
      try (ReceiptFollower last = follower) {
        if (last != null && lock.hold()) {
          last.commit();
        }
      } finally {
        lock.release();
      }
    } catch (IOException e) {
      report(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean stepOrReport() throws IOException, InterruptedException {
    try {
      return step();
    } catch (IOException | RuntimeException e) {
      report(e);
      // Only what is stored can be trusted now.
      dropFollower();
      boolean unused = ending.await(AFTER_FAULT_MILLIS, TimeUnit.MILLISECONDS);
      return false;
    }
  }

  private boolean step() throws IOException {
    if (!lock.hold()) {
      dropFollower();
      return false;
    }
    ReceiptFollower current = follower;
    if (current == null) {
      follower = new ReceiptFollower(state, history, clock, needsGatewayId);
      return true;
    }
    boolean more = current.step();
    if (System.nanoTime() - committedAt > COMMIT_NANOS && lock.hold()) {
      current.commit();
      committedAt = System.nanoTime();
    }
    return more;
  }

  private void dropFollower() throws IOException {
    ReceiptFollower old = follower;
    follower = null;
    if (old != null) {
      old.close();
    }
  }

  /** Makes one round even if the process ends at once, so that short runs poll too. */
  private void poll(ReceiptPoller poller) {
    try {
      caughtUp.await();
      do {
        ReceiptFollower current = follower;
        try {
          if (current != null) {
            poller.round(current, () -> deadline == null && current.equals(follower));
          }
        } catch (IOException | RuntimeException e) {
          report(e);
        }
      } while (!ending.await(poller.rest().toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void report(Exception failure) {
    String fault =
        failure instanceof IOException io
            ? Disk.describe(io)
            : Printable.line(failure.toString(), 200);
    if (!fault.equals(lastFault)) {
      announce.accept("receipts are kept, but wait until they can be recorded: " + fault);
    }
    lastFault = fault;
  }
}
