package org.textspool.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.textspool.message.FileName;
import org.textspool.message.Priority;
import org.textspool.message.SendResult;
import org.textspool.pacing.EvenLimiter;
import org.textspool.pacing.Pacer;
import org.textspool.pacing.Rate;
import org.textspool.policy.SendingRules;
import org.textspool.routing.Gateway;
import org.textspool.routing.GatewayPlan;
import org.textspool.routing.Gateways;
import org.textspool.routing.Traits;
import org.textspool.spool.FileVersion;
import org.textspool.testing.TestClock;

/** The scheduler alone, with no disk and no threads, against what its callers were promised. */
class SchedulerModelTest {
  private static final int RATE = 20;
  private static final long SECOND = 1_000_000_000;

  private final TestClock clock = new TestClock(Instant.parse("2030-01-01T00:00:00Z"));
  private final Map<FileName, QueueEntry> unsent = new HashMap<>();
  private final Map<Integer, Lease> leases = new HashMap<>();
  private final Map<Gateway, List<Long>> departures = new HashMap<>();
  private final Set<String> optedOut = new HashSet<>();
  private Random random;
  private Scheduler scheduler;
  private List<Gateway> gateways;
  private boolean ordered;
  private int workers;
  private int offered;

  @ParameterizedTest
  @MethodSource("seeds")
  void everyDueMessageIsTakenInItsRecipientsOrderAndWithinTheRate(long seed) throws Exception {
    random = new Random(seed);
    ordered = random.nextBoolean();
    workers = 1 + random.nextInt(6);
    gateways = List.of(gateway("main", "spare"), gateway("spare", null));
    scheduler =
        new Scheduler(
            new ScheduleSettings(10_000, ordered, null, null, false),
            SendingRules.NONE,
            new Gateways(gateways),
            clock);
    scheduler.splitInto(workers);
    scheduler.prime();
    for (int step = 0; step < 1500; step++) {
      switch (random.nextInt(12)) {
        case 0, 1 -> offer();
        case 2 -> dropOrRetryOne();
        case 3, 4 -> clock.sleep(random.nextInt(300) * 1_000_000L);
        case 5 -> optedOut.add(random.nextInt(40) == 0 ? recipient() : "nobody");
        default -> work(random.nextInt(workers), step / 300 % 2 == 1);
      }
    }
    for (int step = 0; step < 100_000 && !unsent.isEmpty(); step++) {
      Lease lease = leases.remove(step % workers);
      if (lease == null) {
        take(step % workers);
        clock.advance("20ms");
      } else {
        reply(lease, new SendResult.Accepted(null, null));
      }
    }

    assertThat(unsent).isEmpty();
    assertThat(scheduler.backlog()).isEqualTo(new Scheduler.Backlog(0, 0));
    for (List<Long> times : departures.values()) {
      IntStream.range(RATE, times.size())
          .forEach(
              i -> assertThat(times.get(i) - times.get(i - RATE)).isGreaterThanOrEqualTo(SECOND));
    }
  }

  @Test
  void aWorkerKeepsToItsShardUntilAnotherHasNothingLessUrgentOrMuchOlder() {
    ShardedSet set = new ShardedSet(QueueEntry.OLDEST_FIRST, 2);
    gateways = List.of();
    QueueEntry ann = entry(ANN, Priority.NORMAL, Instant.MIN);
    set.add(ann);
    int bobs = Math.floorMod(BOB.hashCode(), 2);
    assertThat(set.firstFor(bobs)).isEqualTo(ann);
    QueueEntry bob = entry(BOB, Priority.NORMAL, Instant.MIN);
    set.add(bob);
    assertThat(List.of(set.firstFor(bobs), set.firstFor(1 - bobs))).containsExactly(bob, ann);
    set.remove(bob);
    clock.advance("2s");
    set.add(entry(BOB, Priority.NORMAL, Instant.MIN));
    assertThat(set.firstFor(bobs)).isEqualTo(ann);
    QueueEntry urgent = entry(BOB, Priority.HIGH, Instant.MIN);
    set.add(urgent);
    assertThat(set.firstFor(1 - bobs)).isEqualTo(urgent);
  }

  static LongStream seeds() {
    return LongStream.rangeClosed(1, 60);
  }

  private void offer() {
    QueueEntry entry =
        entry(
            recipient(),
            Priority.values()[random.nextInt(3)],
            random.nextInt(4) == 0 ? clock.now().plusMillis(random.nextInt(6000)) : Instant.MIN);
    unsent.put(entry.name(), entry);
    scheduler.offer(new Findings(List.of(entry), List.of(), Set.of()));
  }

  private void dropOrRetryOne() {
    FileName name = FileName.typed("m" + random.nextInt(offered + 1));
    QueueEntry known = scheduler.find(name);
    if (known == null
        || leases.values().stream().anyMatch(lease -> lease.entry().name().equals(name))) {
      return;
    }
    if (random.nextBoolean()) {
      unsent.remove(name);
      scheduler.offer(new Findings(List.of(), List.of(known), Set.of()));
    } else {
      scheduler.offer(new Findings(List.of(unsent.get(name)), List.of(), Set.of(name)));
    }
  }

  private void work(int shard, boolean mainIsDown) throws InterruptedException {
    Lease lease = leases.remove(shard);
    if (lease == null) {
      take(shard);
    } else if (optedOut.contains(lease.entry().traits().recipient())) {
      unsent.remove(lease.entry().name());
      scheduler.release(lease, Disposition.DONE);
    } else if (random.nextInt(15) == 0) {
      scheduler.release(lease, Disposition.CHANGED);
      scheduler.offer(
          new Findings(
              scheduler.takeChanged().stream().map(unsent::get).toList(), List.of(), Set.of()));
    } else if (mainIsDown && gateways.get(0).equals(lease.gateway())) {
      reply(
          lease,
          random.nextBoolean()
              ? new SendResult.Unreachable("down")
              : new SendResult.Fatal("no credit"));
    } else {
      reply(
          lease,
          switch (random.nextInt(10)) {
            case 0 -> new SendResult.Throttled("slow", null);
            case 1 -> new SendResult.InDoubt("oops", false);
            default -> new SendResult.Accepted(null, null);
          });
    }
  }

  private void take(int shard) throws InterruptedException {
    Lease lease = scheduler.take(shard, Duration.ZERO);
    if (lease == null) {
      return;
    }
    QueueEntry entry = lease.entry();
    assertThat(unsent).containsKey(entry.name());
    assertThat(entry.dueAt()).isBeforeOrEqualTo(clock.now());
    assertThat(entry.route()).contains(lease.gateway());
    assertThat(leases.values())
        .noneMatch(
            other ->
                ordered
                    ? isForSameRecipient(other.entry(), entry)
                    : other.entry().name().equals(entry.name()));
    if (ordered) {
      assertThat(unsent.values())
          .filteredOn(
              other ->
                  isForSameRecipient(other, entry)
                      && !other.profile().sendAt().isAfter(clock.now()))
          .noneMatch(other -> QueueEntry.OLDEST_FIRST.compare(other, entry) < 0);
    }
    leases.put(shard, lease);
  }

  /** The request leaves only now, however long ago its lease was given. */
  private void reply(Lease lease, SendResult result) {
    scheduler.awaitDeparture(lease);
    departures.computeIfAbsent(lease.gateway(), key -> new ArrayList<>()).add(clock.nanos());
    scheduler.onReply(lease, result);
    QueueEntry entry = lease.entry();
    if (result instanceof SendResult.Accepted) {
      unsent.remove(entry.name());
      scheduler.release(lease, Disposition.DONE);
      return;
    }
    boolean deferred = random.nextInt(3) == 0;
    scheduler.release(
        lease,
        new Disposition.Retry(
            entry.name(),
            result instanceof SendResult.InDoubt ? List.of(lease.gateway()) : entry.route(),
            clock.now().plusMillis(deferred ? 5000 : 200),
            deferred ? null : RetryState.NONE));
  }

  private QueueEntry entry(String to, Priority priority, Instant sendAt) {
    FileName name = FileName.typed("m" + offered++);
    FileVersion version = new FileVersion(1, clock.nanos() + offered);
    return new QueueEntry(
        name,
        version,
        new QueueEntry.Profile(new Traits(name, 0, to, offered, null), priority, 1, sendAt, null),
        gateways,
        sendAt,
        QueueEntry.Stage.NEW,
        RetryState.NONE,
        null);
  }

  private String recipient() {
    return "+1202555010" + random.nextInt(7);
  }

  private static boolean isForSameRecipient(QueueEntry one, QueueEntry other) {
    return one.traits().recipient().equals(other.traits().recipient());
  }

  private Gateway gateway(String name, String fallback) {
    Rate rate = new Rate(RATE, Duration.ofSeconds(1));
    return new Gateway(
        new GatewayPlan(name, List.of(), fallback, rate, false, 20),
        null,
        new Pacer(rate, new EvenLimiter(rate), workers, Duration.ofSeconds(5)),
        clock);
  }
}
