package org.textspool.hooks;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.events.HookFolder;
import org.textspool.events.HookStatus;
import org.textspool.spool.HookLock;
import org.textspool.util.Disk;
import org.textspool.util.Printable;
import org.textspool.util.Threads;

/**
 * Serves one hook on a thread of its own, whenever no other process does.
 *
 * <p>Guarantee: every event is handed over at least once. The place reached is stored a few times a
 * second, so a kill repeats what was taken since then.
 */
final class Hook {
  private static final long POLL_NANOS = 100_000_000;
  private static final long SAVE_NANOS = 250_000_000;

  private final HookSettings settings;
  private final HookFolder folder;
  private final HookLock lock;
  private final Clock clock;
  private final Consumer<String> announce;
  private final Thread thread;

  /** By {@link System#nanoTime}. Once it is set, the hook also ends when it has nothing to do. */
  private volatile @Nullable Long deadline;

  private @Nullable Subscription subscription;
  private long savedAt = System.nanoTime();
  private boolean hurried;
  private String lastFault = "";

  Hook(
      HookSettings settings,
      HookFolder folder,
      HookLock lock,
      Clock clock,
      Consumer<String> announce) {
    this.settings = settings;
    this.folder = folder;
    this.lock = lock;
    this.clock = clock;
    this.announce = announce;
    this.thread = Threads.named("hook-" + settings.name()).newThread(this::serve);
  }

  void start() {
    thread.start();
  }

  /** Has it hand over what it can within this time, or an earlier limit, and then end. */
  synchronized void endWithin(Duration time) {
    long limit = System.nanoTime() + time.toNanos();
    Long earlier = deadline;
    deadline = earlier != null && earlier - limit < 0 ? earlier : Long.valueOf(limit);
    LockSupport.unpark(thread);
  }

  void awaitEnd() throws InterruptedException {
    thread.join();
  }

  private void serve() {
    try (TimedReceiver receiver = new TimedReceiver(settings, clock)) {
      while (hasTime()) {
        // Read first, so that the last step begins after the last event was written.
        boolean ending = deadline != null;
        if (!stepOrReport(receiver, ending)) {
          if (ending && !awaitsAnotherProcess()) {
            break;
          }
          LockSupport.parkNanos(POLL_NANOS);
        }
      }
      try {
        if (subscription != null && lock.hold()) {
          subscription.save();
        }
      } finally {
        lock.release();
      }
    } catch (IOException e) {
      report(Disk.describe(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean stepOrReport(TimedReceiver receiver, boolean ending) throws InterruptedException {
    try {
      return step(receiver, ending);
    } catch (IOException | RuntimeException e) {
      report(
          e instanceof IOException failure
              ? Disk.describe(failure)
              : Printable.line(e.toString(), 200));
      // Only what is stored can be trusted now.
      subscription = null;
      return false;
    }
  }

  /** Answers whether there is more to do at once. */
  private boolean step(TimedReceiver receiver, boolean ending)
      throws IOException, InterruptedException {
    if (subscription == null) {
      folder.register(settings.types());
    }
    if (!lock.hold()) {
      subscription = null;
      return false;
    }
    Subscription events = subscription;
    if (events == null) {
      events = new Subscription(folder, settings.types(), clock, announce);
      // A hook that cannot store its place would hand over the same events without end.
      events.save();
      subscription = events;
      lastFault = "";
    }
    if (ending && !hurried) {
      hurried = true;
      events.hurry();
    }
    HookEvent event = events.next().orElse(null);
    if (event != null) {
      Answer answer = receiver.deliver(event, () -> hasTime() && lock.hold()).orElse(null);
      if (answer == null && hasTime()) {
        subscription = null;
        return false;
      } else if (answer != null) {
        events.onAnswer(event, answer);
      }
    }
    if (System.nanoTime() - savedAt > SAVE_NANOS && lock.hold()) {
      events.save();
      savedAt = System.nanoTime();
    }
    return !events.isIdle();
  }

  /** The process that serves the hook may end before it has seen this one's last events. */
  private boolean awaitsAnotherProcess() throws IOException {
    if (subscription != null || !lastFault.isEmpty()) {
      return false;
    }
    HookStatus status = HookStatus.of(folder, clock);
    return status.backlog() > 0 && !status.failing();
  }

  private boolean hasTime() {
    Long limit = deadline;
    return limit == null || System.nanoTime() - limit < 0;
  }

  private void report(String fault) {
    if (!fault.equals(lastFault)) {
      announce.accept(
          "hook %s cannot keep its records, and waits until it can: %s"
              .formatted(settings.name(), fault));
    }
    lastFault = fault;
  }
}
