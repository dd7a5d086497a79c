package org.textspool.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.SendResult;
import org.textspool.policy.SendingRules;
import org.textspool.routing.Assessment;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.routing.Ticket;
import org.textspool.spool.FileVersion;
import org.textspool.util.Time;

/**
 * Decides what goes next. The scanner offers it entries; a worker takes a lease, reports the reply,
 * and releases the lease with a disposition.
 *
 * <p>Safe for all threads at once. Nothing under its lock touches a file, a database or a console.
 */
public final class Scheduler {
  /** With nothing to do, a worker is sent back this soon to see whether the run is over. */
  private static final long IDLE_PATIENCE = 10_000_000;

  private final ReentrantLock lock = new ReentrantLock();
  private final WaitingWorkers waiting = new WaitingWorkers();
  private final ActiveQueue active;
  private final NextMessage next;
  private final LookAhead lookAhead;
  private final LimitFilter limits;
  private final QueueUpdates updates;
  private final Gateways gateways;
  private final Time time;
  private final Set<Ticket> unanswered = new HashSet<>();

  private boolean primed;
  private boolean running;
  private long leases;

  /**
   * The entries that are not with a worker.
   *
   * @param later those that wait for a time, or behind one that does
   * @param deferred those that wait for another try
   */
  public record Backlog(long later, long deferred) {}

  public Scheduler(ScheduleSettings settings, SendingRules rules, Gateways gateways, Time time) {
    this.active = new ActiveQueue(settings.ordered(), rules.known());
    this.limits = new LimitFilter(active, rules.known());
    this.next = new NextMessage(active, rules, limits, settings.giveUpAfter());
    this.lookAhead = new LookAhead(active, gateways, settings);
    this.updates = new QueueUpdates(active, lookAhead, limits);
    this.gateways = gateways;
    this.time = time;
  }

  /** Begins a run. Files that are found later join their recipient's shard. */
  public void splitInto(int shards) {
    change(
        () -> {
          active.splitInto(shards);
          waiting.dismiss();
          running = true;
        });
  }

  /** Ends a run: no more leases are given, and the workers who wait for one come back. */
  public void endRun() {
    change(
        () -> {
          running = false;
          waiting.dismiss();
        });
  }

  /** Null if nothing could go within the patience, and sooner if the queue looks empty. */
  public @Nullable Lease take(int shard, Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    Condition signal = null;
    lock.lock();
    try {
      while (running) {
        long due = Long.MAX_VALUE;
        if (primed && waiting.mayLook(shard, signal)) {
          NextMessage.Choice choice = next.choose(shard, time.now());
          if (choice.lease() != null) {
            return register(choice.lease());
          }
          if (isIdle()) {
            deadline = Math.min(deadline, System.nanoTime() + IDLE_PATIENCE);
          } else {
            due = choice.nanos();
          }
        }
        long left = deadline - System.nanoTime();
        if (left <= 0) {
          break;
        }
        if (signal == null) {
          signal = lock.newCondition();
          waiting.join(shard, signal);
        }
        time.await(signal, active.leasedCount() == 0 ? due : Long.MAX_VALUE, Math.min(due, left));
      }
      return null;
    } finally {
      if (signal != null) {
        waiting.leave(signal);
      }
      lock.unlock();
    }
  }

  /** Waits out what is left of the gap to the request before, if slow work has bunched them up. */
  public void awaitDeparture(Lease lease) {
    Supplier<Long> delay =
        () -> requireNonNull(lease.gateway()).delayBeforeSending(requireNonNull(lease.ticket()));
    for (long nanos = read(delay); nanos > 0; nanos = read(delay)) {
      time.sleep(nanos);
    }
  }

  /** Lets the gateway's pace and health take in a reply. */
  public Assessment onReply(Lease lease, SendResult result) {
    Gateway gateway = requireNonNull(lease.gateway());
    Ticket ticket = requireNonNull(lease.ticket());
    return update(
        () -> {
          unanswered.remove(ticket);
          return gateway.onReply(
              ticket,
              lease.entry().traits(),
              result,
              test ->
                  active.anyInPlay(
                      other ->
                          other.route().contains(gateway)
                              && !other.name().equals(lease.entry().name())
                              && test.test(other.traits())));
        });
  }

  public void release(Lease lease, Disposition disposition) {
    change(
        () -> {
          if (lease.ticket() != null && unanswered.remove(lease.ticket())) {
            requireNonNull(lease.gateway()).giveBack(lease.ticket());
          }
          if (running) {
            waiting.released(lease.shard(), disposition);
          }
          updates.apply(lease.entry(), disposition, time.now());
          limits.reconsider(time.now());
        });
  }

  /** For a file that has left the queue by no worker's hand. */
  public void withdraw(FileName name, FileVersion version) {
    change(() -> updates.withdraw(name, version));
  }

  /** How many leases there have been, if a run would have nothing to do or to wait for now. */
  public OptionalLong leasesIfIdle() {
    return read(
        () ->
            primed && isIdle() && !updates.hasChanged()
                ? OptionalLong.of(leases)
                : OptionalLong.empty());
  }

  public boolean isAnyDue() {
    return read(() -> primed && next.isAnyDue(time.now()));
  }

  /** Whether messages are left because a run has no more hope for their gateways. */
  public boolean isAnyGivenUp() {
    return read(() -> active.anyInPlay(next::isHopeless));
  }

  public Backlog backlog() {
    return read(() -> new Backlog(active.laterCount(), active.deferredCount()));
  }

  /** Among them are all that a limit keeps back. */
  public List<QueueEntry> perhapsKeptBack() {
    return read(limits::candidates);
  }

  public boolean isAnyKeptBack() {
    return read(limits::isAnyPostponed);
  }

  /** When the oldest of the messages that are next in line became due. */
  public Optional<Instant> oldestDue() {
    return read(() -> Optional.ofNullable(next.oldestDue(time.now())));
  }

  public List<Gateway.Snapshot> gateways() {
    return read(() -> gateways.all().stream().map(Gateway::snapshot).toList());
  }

  /** Lets a new execution judge the gateways afresh. */
  public void resetHealth() {
    change(() -> gateways.all().forEach(Gateway::resetHealth));
  }

  public boolean allGatewaysRefuseAccount() {
    return read(gateways::allRefuseAccount);
  }

  /** Why the gateways that are down are. */
  public String gatewayProblems() {
    return read(gateways::problems);
  }

  private <T> T read(Supplier<T> question) {
    lock.lock();
    try {
      return question.get();
    } finally {
      lock.unlock();
    }
  }

  void offer(Findings findings) {
    change(() -> updates.apply(findings, time.now()));
  }

  void sweep() {
    change(() -> limits.sweep(time.now()));
  }

  /** Leases begin once the scanner has seen enough for the first messages not to be random ones. */
  void prime() {
    change(() -> primed = true);
  }

  @Nullable QueueEntry find(FileName name) {
    return read(() -> active.find(name));
  }

  List<QueueEntry> delayed() {
    return read(active::delayed);
  }

  /** The files that workers have found changed since the last call. */
  List<FileName> takeChanged() {
    return read(updates::takeChanged);
  }

  /** How many more files the scanner should read. */
  int room() {
    return read(lookAhead::room);
  }

  private Lease register(Lease lease) {
    if (lease.ticket() != null) {
      unanswered.add(lease.ticket());
    }
    waiting.leased(lease.shard());
    leases++;
    return lease;
  }

  private boolean isIdle() {
    return active.leasedCount() == 0 && !next.isAnyWorthWaitingFor(time.now());
  }

  private void change(Runnable change) {
    update(
        () -> {
          change.run();
          return true;
        });
  }

  private <T> T update(Supplier<T> change) {
    lock.lock();
    try {
      return change.get();
    } finally {
      waiting.wakeFirst();
      lock.unlock();
    }
  }
}
