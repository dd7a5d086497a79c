package org.textspool.schedule;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Pause;
import org.textspool.policy.Planner;
import org.textspool.policy.Validator;
import org.textspool.store.Backlog;
import org.textspool.store.Database;
import org.textspool.store.Lines;
import org.textspool.store.MessageRow;
import org.textspool.store.Pauses;
import org.textspool.store.Transaction;
import org.textspool.util.Times;

/**
 * Fills the scheduler with the first of all waiting messages, by a query that it repeats as they
 * are taken and as others arrive. So the size of a backlog changes nothing about its order.
 */
public final class Feeder {
  private static final int USUAL = 1024;
  private static final int LEAST_FOR_A_TEAM = 64;

  /** While a gateway fails, it takes many messages to find one that shows whose fault that is. */
  private static final int IN_TROUBLE = 10_000;

  private static final long TROUBLE_LASTS_NANOS = 30_000_000_000L;
  private static final long LOOK_NANOS = 100_000_000;
  private static final long LONGEST_REST_NANOS = 1_000_000_000;
  private static final int REST_FACTOR = 200;

  private final Database database;
  private final Scheduler scheduler;
  private final Validator validator;
  private final Clock clock;
  private final boolean ordered;
  private final @Nullable String notDeferredBy;
  private final Consumer<String> announce;
  private final Semaphore demand = new Semaphore(0);
  private final AtomicLong wanted = new AtomicLong();
  private volatile long served;
  private volatile boolean begun;
  private volatile boolean allRead;
  private long troubleSeen = System.nanoTime() - TROUBLE_LASTS_NANOS;
  private long nextUnasked = System.nanoTime();

  /** While none of the first messages can go, how far back in the queue it looks for others. */
  private int depth;

  /**
   * @param known the entries that the scheduler has, by id
   * @param troubled some gateway or recipient keeps failing
   */
  record Demand(Map<String, QueueEntry> known, int workers, boolean troubled) {}

  /**
   * @param notDeferredBy set in a run of one execution, which leaves what it defers to the next
   * @param announce is told when a pause begins or ends
   */
  public Feeder(
      Database database,
      Scheduler scheduler,
      Planner planner,
      Clock clock,
      @Nullable String notDeferredBy,
      Consumer<String> announce) {
    this.announce = announce;
    this.database = database;
    this.scheduler = scheduler;
    this.validator = planner.validator();
    this.ordered = planner.guard().ordered();
    this.clock = clock;
    this.notDeferredBy = notDeferredBy;
  }

  /** For one thread. Waits until there may be news, and then refills. */
  public void round() throws IOException, InterruptedException {
    boolean asked = demand.tryAcquire(LOOK_NANOS, TimeUnit.NANOSECONDS);
    demand.drainPermits();
    if (!begun) {
      return;
    }
    long serving = wanted.get();
    Instant now = clock.instant();
    asked |= followPauses();
    while (database.read(tx -> new Backlog(tx).isAnyToWake(now, notDeferredBy))) {
      database.change(Database.Durability.LAZY, tx -> new Backlog(tx).wake(now, notDeferredBy));
      asked = true;
    }
    long began = System.nanoTime();
    if (!asked && serving == served && began - nextUnasked < 0) {
      return;
    }
    boolean complete = refill(now);
    // Nothing tells of what other processes have changed, but looking may cost only a little.
    nextUnasked = began + Math.min(LONGEST_REST_NANOS, (System.nanoTime() - began) * REST_FACTOR);
    if (complete) {
      served = serving;
    } else {
      wake();
    }
  }

  public void wake() {
    demand.release();
  }

  Clock clock() {
    return clock;
  }

  void begin() {
    if (!begun) {
      begun = true;
      wake();
    }
  }

  /** Until all files are read, messages with a key wait, and under {@code ordered} all do. */
  void setAllRead(boolean read) {
    boolean before = allRead;
    allRead = read;
    if (read && !before) {
      wake();
    }
  }

  void requestRefill() {
    wanted.incrementAndGet();
    wake();
  }

  boolean isCaughtUp() {
    return served == wanted.get();
  }

  /** Answers whether they have changed. Until it sees a new one, the attempts' transactions do. */
  private boolean followPauses() throws IOException {
    List<Pause> before = scheduler.routes().pauses();
    List<Pause> after = database.read(tx -> new Pauses(tx).all());
    if (after.equals(before)) {
      return false;
    }
    scheduler.setPauses(after);
    before.stream()
        .filter(pause -> after.stream().noneMatch(pause::hasScopeOf))
        .forEach(pause -> announce.accept(pause.scope() + " was resumed"));
    after.stream()
        .filter(pause -> !before.contains(pause))
        .forEach(pause -> announce.accept(pause.describe(Times.UTC)));
    return true;
  }

  /** Answers false if there is more to do at once. */
  private boolean refill(Instant now) throws IOException {
    Demand need = scheduler.beginRefill();
    noteTrouble(need.troubled());
    List<Backlog.Lane> lanes = database.read(tx -> new Backlog(tx).lanes(0));
    lanes.removeIf(scheduler.routes()::isPaused);
    int size = sizeOfEach(lanes, need.workers());
    boolean read = allRead;
    Backlog.Rules rules =
        new Backlog.Rules(
            ordered && !read ? null : validator.rules().lowestOpen(now), read, ordered, now);
    Batch first = database.read(tx -> new Batch(need.known()).fill(tx, lanes, rules, 0, size));
    if (read && !allRead) {
      return false;
    }
    boolean thinned = first.setAside(now);
    boolean searching = false;
    if (!isInTrouble() || !first.full) {
      depth = 0;
    } else if (depth > 0 || scheduler.isStuckOn(first.entries.values())) {
      depth = Math.max(depth, size);
      Batch further =
          database.read(tx -> new Batch(need.known()).fill(tx, lanes, rules, depth, size));
      if (scheduler.isStuckOn(further.entries.values())) {
        searching = further.full;
        depth = searching ? depth + size : 0;
      } else {
        first.entries.putAll(further.entries);
      }
    }
    scheduler.refill(first.entries, size * 3 / 4, this::wake);
    return !thinned && !searching;
  }

  private void noteTrouble(boolean troubled) {
    troubleSeen = troubled ? System.nanoTime() : troubleSeen;
  }

  /** The teams share the room, so that many of them take no more memory than one. */
  private int sizeOfEach(List<Backlog.Lane> lanes, int workers) {
    int teams = Math.max(1, (int) lanes.stream().map(Backlog.Lane::team).distinct().count());
    return Math.max(
        (isInTrouble() ? IN_TROUBLE : USUAL) / teams, Math.max(LEAST_FOR_A_TEAM, 4 * workers));
  }

  private boolean isInTrouble() {
    return System.nanoTime() - troubleSeen < TROUBLE_LASTS_NANOS;
  }

  /** What one query has found, for every lane. */
  private final class Batch implements Backlog.Taker {
    private final Map<String, QueueEntry> known;
    private final Map<String, QueueEntry> entries = new HashMap<>();
    private final Set<Long> crowded = new HashSet<>();
    private final Map<MessageRow, Instant> asleep = new HashMap<>();
    private boolean full;

    Batch(Map<String, QueueEntry> known) {
      this.known = known;
    }

    Batch fill(Transaction tx, List<Backlog.Lane> lanes, Backlog.Rules rules, int offset, int size)
        throws IOException {
      Backlog backlog = new Backlog(tx);
      for (Backlog.Lane lane : lanes) {
        for (boolean retries : List.of(false, true)) {
          full |= backlog.offer(lane, retries, rules, offset, size, this) == size;
        }
      }
      for (QueueEntry entry : entries.values()) {
        Instant morning = validator.rules().ownMorning(entry.row(), rules.now());
        if (morning != null) {
          asleep.put(entry.row(), morning);
        }
      }
      asleep.keySet().forEach(row -> entries.remove(row.id()));
      return this;
    }

    /**
     * Takes those that cannot go yet out of the next query's way, and answers whether there were
     * any.
     */
    boolean setAside(Instant now) throws IOException {
      for (long line : crowded) {
        database.change(Database.Durability.LAZY, tx -> new Lines(tx).park(line, ordered, now));
      }
      if (!asleep.isEmpty()) {
        database.change(Database.Durability.LAZY, tx -> new Backlog(tx).postpone(asleep));
      }
      return !crowded.isEmpty() || !asleep.isEmpty();
    }

    @Override
    public boolean keep(String id, long revision) {
      QueueEntry entry = known.get(id);
      return entry != null && entry.row().revision() == revision && entries.put(id, entry) == null;
    }

    @Override
    public void take(MessageRow row) {
      entries.put(
          row.id(),
          requireNonNull(scheduler.routes().entryFor(row, RetryState.NONE, Instant.EPOCH)));
    }

    @Override
    public void heldUp(long line) {
      crowded.add(line);
    }
  }
}
