package org.textspool.hooks;

import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.store.Database;
import org.textspool.store.HookTable;
import org.textspool.store.Lease;
import org.textspool.store.Store;
import org.textspool.util.Disk;
import org.textspool.util.Printable;
import org.textspool.util.Threads;

/**
 * Serves one hook on a thread of its own, whenever no other process does. Nothing that sends a
 * message calls or waits for it.
 */
public final class Hook {
  private static final long POLL_NANOS = 100_000_000;

  private final HookSettings settings;
  private final Database database;
  private final Lease lease;
  private final Dispatcher dispatcher;
  private final Clock clock;
  private final Consumer<String> announce;
  private final Thread thread;

  /** By {@link System#nanoTime}. Once it is set, the hook also ends when it has nothing to do. */
  private volatile @Nullable Long deadline;

  private boolean serving;
  private boolean hurried;
  private String lastFault = "";

  public Hook(HookSettings settings, Store store, Clock clock, Consumer<String> announce) {
    this.settings = settings;
    this.database = store.database();
    this.lease = leaseOf(settings.name(), store);
    this.dispatcher = new Dispatcher(settings.name(), database, clock, announce);
    this.clock = clock;
    this.announce = announce;
    this.thread = Threads.named("hook-" + settings.name()).newThread(this::serve);
  }

  /** The right to serve the hook of this name. */
  public static Lease leaseOf(String name, Store store) {
    return new Lease(store.database(), "hook " + name, store.lease());
  }

  public void start() {
    thread.start();
  }

  /** Has it hand over what it can within this time, or an earlier limit, and then end. */
  public synchronized void endWithin(Duration time) {
    long limit = System.nanoTime() + time.toNanos();
    Long earlier = deadline;
    deadline = earlier != null && earlier - limit < 0 ? earlier : Long.valueOf(limit);
    LockSupport.unpark(thread);
  }

  public void awaitEnd() {
    try {
      thread.join();
    } catch (InterruptedException e) {
      endWithin(Duration.ZERO);
      Thread.currentThread().interrupt();
    }
  }

  private void serve() {
    try (Closeable held = lease::release;
        TimedReceiver receiver = new TimedReceiver(settings, clock)) {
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
    } catch (IOException e) {
      report(Disk.describe(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean stepOrReport(TimedReceiver receiver, boolean ending) throws InterruptedException {
    try {
      boolean more = step(receiver, ending);
      lastFault = "";
      return more;
    } catch (IOException e) {
      report(Disk.describe(e));
    } catch (RuntimeException e) {
      report(Printable.line(e.toString(), 200));
    }
    return false;
  }

  /** Answers whether there is more to do at once. */
  private boolean step(TimedReceiver receiver, boolean ending)
      throws IOException, InterruptedException {
    if (!lease.hold()) {
      serving = false;
      return false;
    }
    if (!serving) {
      // The last holder may have had other types, or have removed the hook.
      database.change(Database.Durability.SYNCED, settings::register);
    }
    if (!serving || (ending && !hurried)) {
      dispatcher.hurry();
      serving = true;
      hurried = ending;
    }
    return dispatcher.round(event -> receiver.deliver(event, () -> hasTime() && lease.hold()));
  }

  /** The process that serves the hook may end before it has seen this one's last events. */
  private boolean awaitsAnotherProcess() throws IOException {
    return !serving
        && lastFault.isEmpty()
        && database
            .read(tx -> new HookTable(tx).status(settings.name(), clock.instant()))
            .filter(status -> status.backlog() > 0 && !status.failing())
            .isPresent();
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
