package org.textspool.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Pause;
import org.textspool.message.SendResult;
import org.textspool.policy.SendingRules;
import org.textspool.routing.Assessment;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.routing.Ticket;
import org.textspool.store.MessageRow;
import org.textspool.util.Time;

/**
 * Decides what goes next. The {@link Feeder} fills it; a worker takes an assignment, reports the
 * reply, and releases the assignment.
 *
 * <p>Safe for all threads at once. Nothing under its lock touches a file, a database or a console.
 */
public final class Scheduler {
  /** With nothing to do, a worker is sent back this soon to see whether the run is over. */
  private static final long IDLE_PATIENCE = 10_000_000;

  private final ReentrantLock lock = new ReentrantLock();

  /** Only the first of the waiting workers looks, so a change wakes one thread, not a thousand. */
  private final Deque<Condition> waiting = new ArrayDeque<>();

  private final Window window = new Window();
  private final Set<Ticket> unanswered = new HashSet<>();

  private final NextMessage next;
  private final Gateways gateways;
  private final Time time;
  private volatile OpenRoutes routes;
  private boolean filled;
  private boolean outdated;
  private boolean running;
  private int workers;
  private long assignments;

  /**
   * @param giveUpAfter how long an outage may last; null for a watcher, which waits for ever
   */
  public Scheduler(
      SendingRules rules, Gateways gateways, @Nullable Duration giveUpAfter, Time time) {
    this.next = new NextMessage(window, gateways, rules, giveUpAfter);
    this.gateways = gateways;
    this.time = time;
    this.routes = new OpenRoutes(gateways, List.of());
  }

  /** Begins a run. Files that are found later join their recipient's shard. */
  public void splitInto(int shards) {
    change(
        () -> {
          workers = shards - gateways.spareWorkers();
          window.splitInto(workers);
          running = true;
        });
  }

  /** Ends a run: nothing more is assigned, and the workers who wait come back. */
  public void endRun() {
    change(
        () -> {
          running = false;
          waiting.forEach(Condition::signal);
        });
  }

  /** Null if nothing could go within the patience, and sooner if the queue looks empty. */
  public @Nullable Assignment take(int shard, Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    Condition signal = null;
    lock.lock();
    try {
      while (running) {
        long due = Long.MAX_VALUE;
        if (filled && (signal == null || signal.equals(waiting.peekFirst()))) {
          NextMessage.Choice choice = next.choose(shard % workers, workers, time.now());
          if (choice.assignment() != null) {
            return register(choice.assignment());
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
          waiting.addLast(signal);
        }
        time.await(signal, window.assignedCount() == 0 ? due : Long.MAX_VALUE, Math.min(due, left));
      }
      return null;
    } finally {
      if (signal != null) {
        waiting.remove(signal);
        wakeFirst();
      }
      lock.unlock();
    }
  }

  /** Waits out what is left of the gap to the request before, if slow work has bunched them up. */
  public void awaitDeparture(Assignment given) {
    Supplier<Long> delay =
        () -> requireNonNull(given.gateway()).delayBeforeSending(requireNonNull(given.ticket()));
    for (long nanos = read(delay); nanos > 0; nanos = read(delay)) {
      time.sleep(nanos);
    }
  }

  /** Lets the gateway's pace and health take in a reply. */
  public Assessment onReply(Assignment given, SendResult result) {
    Gateway gateway = requireNonNull(given.gateway());
    Ticket ticket = requireNonNull(given.ticket());
    Predicate<QueueEntry> isAnother =
        other -> other.route().contains(gateway) && !other.id().equals(given.entry().id());
    return update(
        () -> {
          unanswered.remove(ticket);
          return gateway.onReply(
              ticket,
              given.entry().traits(),
              result,
              test ->
                  window.all().stream()
                      .anyMatch(other -> isAnother.test(other) && test.test(other.traits())));
        });
  }

  /** If the message still waits, the database brings it back when it is due. */
  public void release(Assignment given) {
    release(given, null);
  }

  /** For a message that is to be tried again in this run, which therefore does not end. */
  public void releaseForRetry(Assignment given, MessageRow row, RetryState state, Instant dueAt) {
    release(given, routes.entryFor(row, state, dueAt));
  }

  /** Assigns nothing more until it has been filled afresh. */
  public void awaitRefill() {
    change(
        () -> {
          filled = false;
          outdated = true;
        });
  }

  /** How many assignments there have been, if a run would have nothing to do or to wait for now. */
  public OptionalLong assignmentsIfIdle() {
    return read(() -> filled && isIdle() ? OptionalLong.of(assignments) : OptionalLong.empty());
  }

  /** Whether messages are left because a run has no more hope for their gateways. */
  public boolean isAnyGivenUp() {
    return read(() -> window.all().stream().anyMatch(next::isHopeless));
  }

  /** The messages that were to be tried again in this run. */
  public List<MessageRow> retrying() {
    return read(
        () -> window.all().stream().filter(QueueEntry::isRetrying).map(QueueEntry::row).toList());
  }

  /** When the oldest of the messages that are next in line became due, if any is. */
  public Optional<Instant> oldestDue() {
    return read(() -> Optional.ofNullable(next.oldestDue(time.now())));
  }

  /** Lets a new execution judge the gateways afresh. */
  public void resetHealth() {
    change(() -> gateways.all().forEach(Gateway::resetHealth));
  }

  /** Asks about the gateways' health, which is for one thread at a time. */
  public <T> T ask(Function<Gateways, T> question) {
    return read(() -> question.apply(gateways));
  }

  public OpenRoutes routes() {
    return routes;
  }

  /** Nothing more is assigned until the next refill. */
  void setPauses(List<Pause> pauses) {
    change(
        () -> {
          filled = false;
          routes = new OpenRoutes(gateways, pauses);
          window.reroute(routes);
        });
  }

  Feeder.Demand beginRefill() {
    change(() -> outdated = false);
    return read(() -> new Feeder.Demand(window.beginRefill(), workers, next.isTroubled()));
  }

  /** It asks for more once it has given out so many of one team. */
  void refill(Map<String, QueueEntry> found, int lastsFor, Runnable askForMore) {
    change(
        () -> {
          window.refill(found);
          window.askForMoreAfter(lastsFor, askForMore);
          filled = !outdated;
        });
  }

  /** Whether none of these can go, although other messages might. */
  boolean isStuckOn(Collection<QueueEntry> entries) {
    return read(
        () ->
            gateways.all().stream().anyMatch(Gateway::isOpen)
                && entries.stream().noneMatch(QueueEntry::canGo));
  }

  private void release(Assignment given, @Nullable QueueEntry again) {
    change(
        () -> {
          if (given.ticket() != null && unanswered.remove(given.ticket())) {
            requireNonNull(given.gateway()).giveBack(given.ticket());
          }
          window.release(given.entry(), again);
        });
  }

  private Assignment register(Assignment given) {
    if (given.ticket() != null) {
      unanswered.add(given.ticket());
    }
    assignments++;
    return given;
  }

  private boolean isIdle() {
    return window.assignedCount() == 0 && !next.isAnyWorthWaitingFor(time.now());
  }

  private void wakeFirst() {
    Condition first = waiting.peekFirst();
    if (first != null) {
      first.signal();
    }
  }

  private <T> T read(Supplier<T> question) {
    lock.lock();
    try {
      return question.get();
    } finally {
      lock.unlock();
    }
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
      wakeFirst();
      lock.unlock();
    }
  }
}
