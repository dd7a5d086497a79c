package org.textspool.app;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.group.Membership;
import org.textspool.job.Observer;
import org.textspool.job.ProgressLog;
import org.textspool.job.StopReason;
import org.textspool.message.LockOwner;
import org.textspool.routing.Gateways;
import org.textspool.settings.Settings;
import org.textspool.spool.QueueBusyException;
import org.textspool.store.Store;

/**
 * What lives as long as the process or the deployment: the gateways with their pace and health, the
 * hooks, and for as long as it is held, the queue. The command line holds it throughout, and a
 * server only during an execution, so that the two can share a queue.
 */
public final class Spooler implements Closeable {
  private final Observer observer;
  private final ProgressLog log;
  private final RunningHooks hooks;
  private final Pollers pollers;
  private @Nullable Built built;
  private volatile @Nullable LockedQueue queue;
  private volatile boolean stopping;

  /** Gateways, with what they were built from. */
  private record Built(Settings settings, Gateways gateways) {}

  public Spooler(Observer observer) {
    this.observer = observer;
    this.log = new ProgressLog(observer);
    this.hooks = new RunningHooks(log::announce);
    this.pollers = new Pollers(log::announce);
  }

  /** Checks every setting of a run. The gateways are kept for as long as the settings stay. */
  public synchronized RunPlan prepare(Wiring wiring) {
    Built last = built;
    if (last != null && last.settings().equals(wiring.settings())) {
      return wiring.plan(last.gateways());
    }
    Gateways gateways = wiring.gateways(log::announce);
    RunPlan plan = wiring.plan(gateways);
    if (last != null) {
      last.gateways().close();
    }
    built = new Built(wiring.settings(), gateways);
    return plan;
  }

  /** Takes the queue's lock, and recovers from a crash if need be. */
  public synchronized LockedQueue lock(Wiring wiring, String role) throws IOException {
    LockedQueue held = queue;
    if (held != null) {
      throw QueueBusyException.heldBy(wiring.layout(), held.owner().describe());
    }
    RunPlan plan = prepare(wiring);
    new UseCases(wiring).recoverRequests();
    LockOwner owner = LockOwner.thisProcess(role, wiring.time().now());
    Store opened = wiring.openStore();
    Membership member = Membership.join(opened, wiring.layout(), owner, plan.run().workers());
    LockedQueue locked;
    try {
      // The hooks start before recovery does, so that a new one hears of what that finds.
      serveHooks(wiring);
      pollReceipts(wiring);
      locked =
          new LockedQueue(
              opened,
              member,
              plan,
              database -> CallbackFactory.store(wiring, () -> database),
              observer,
              wiring.time());
    } catch (IOException | RuntimeException e) {
      try (member) {
        throw e;
      }
    }
    locked.start();
    queue = locked;
    if (stopping) {
      locked.halt(StopReason.STOPPED);
    }
    return locked;
  }

  /** Serves the queue's hooks from now until {@link #close}, whether or not its lock is held. */
  public synchronized void serveHooks(Wiring wiring) throws IOException {
    hooks.update(wiring.settings(), wiring.layout(), wiring.openStore(), wiring.time().clock());
  }

  /**
   * Asks gateways for the queue's receipts from now until {@link #close}, if the settings say so.
   */
  public synchronized void pollReceipts(Wiring wiring) throws IOException {
    pollers.update(wiring);
  }

  public synchronized void unlock() {
    LockedQueue held = queue;
    if (held != null) {
      held.close();
      queue = null;
    }
  }

  /** Lets the requests in flight finish, and starts no more, for good. */
  public void stop() {
    stopping = true;
    hooks.stop();
    Optional.ofNullable(queue).ifPresent(held -> held.halt(StopReason.STOPPED));
  }

  public boolean isStopping() {
    return stopping;
  }

  public Optional<LockedQueue> queue() {
    return Optional.ofNullable(queue);
  }

  public void announce(String news) {
    log.announce(news);
  }

  @Override
  public synchronized void close() {
    unlock();
    if (built != null) {
      built.gateways().close();
    }
    pollers.close();
    hooks.close();
  }
}
