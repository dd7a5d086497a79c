package org.textspool.app;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.job.Counts;
import org.textspool.job.Report;
import org.textspool.job.RunStats;
import org.textspool.message.LockOwner;
import org.textspool.message.Priority;
import org.textspool.pacing.Rate;
import org.textspool.policy.SendingRules;
import org.textspool.policy.Validator;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.schedule.Scheduler;
import org.textspool.store.Database;
import org.textspool.store.DatabaseException;
import org.textspool.store.ExecutionCounts;
import org.textspool.store.GatewayStatus;
import org.textspool.store.NodeStatus;
import org.textspool.store.NodeStatuses;
import org.textspool.store.Nodes;
import org.textspool.store.Store;
import org.textspool.store.Transaction;
import org.textspool.util.JsonText;
import org.textspool.util.Time;

/** Carries the pace from one sender to the next, and says meanwhile how this one is doing. */
final class StatusPublisher {
  /** The end of a wait is worked out from two clocks, which are not read at the same moment. */
  private static final Duration JITTER = Duration.ofMillis(5);

  private final Database database;
  private final String node;
  private final RunStats stats;
  private final Scheduler scheduler;
  private final SendingRules rules;
  private final Time time;
  private final Map<String, Instant> quietUntil = new HashMap<>();
  private @Nullable Snapshot written;
  private @Nullable String execution;
  private @Nullable String problem;
  private long sentEarlier;

  private record Snapshot(NodeStatus status, @Nullable String execution, Counts counts) {}

  StatusPublisher(
      Store store,
      LockOwner owner,
      RunStats stats,
      Scheduler scheduler,
      Validator validator,
      Time time)
      throws IOException {
    this.database = store.database();
    this.node = owner.token();
    this.stats = stats;
    this.scheduler = scheduler;
    this.rules = validator.rules();
    this.time = time;
    NodeStatus inherited = NodeStatuses.predecessorIn(store);
    for (GatewayStatus earlier : inherited.gateways()) {
      Gateway gateway = validator.gateways().named(earlier.name());
      if (gateway != null) {
        gateway.resume(
            quietTime(earlier, inherited.running() ? gateway.plan().rate() : null),
            earlier.learnt());
      }
    }
  }

  synchronized void began(String key) {
    execution = key;
    problem = null;
  }

  synchronized void ended(Report report) {
    execution = null;
    problem = report.problem();
    sentEarlier += report.counts().sent();
  }

  /** Writes only what has changed. While the database is away or full, it leaves that for later. */
  synchronized void publish() throws IOException {
    try {
      write(true);
    } catch (DatabaseException e) {
      if (!e.isPassing()) {
        throw e;
      }
    }
  }

  synchronized void publishLast() throws IOException {
    write(false);
  }

  private void write(boolean running) throws IOException {
    Instant now = time.now();
    Counts counts = stats.counts();
    Snapshot next =
        new Snapshot(status(running, sentEarlier + counts.sent(), now), execution, counts);
    if (!next.equals(written)) {
      database.change(Database.Durability.LAZY, tx -> store(tx, next, now));
      written = next;
    }
  }

  private void store(Transaction tx, Snapshot snapshot, Instant now) throws IOException {
    // A node that was taken for dead would otherwise stand as the last sender, and as a crashed
    // one.
    if (new Nodes(tx).isMember(node)) {
      new NodeStatuses(tx).put(node, now, snapshot.status());
    }
    ExecutionCounts counts = new ExecutionCounts(tx);
    counts.removeOf(node);
    String key = snapshot.execution();
    if (key != null) {
      counts.put(key, node, now, JsonText.line(snapshot.counts()::writeTo));
    }
  }

  private NodeStatus status(boolean running, long sent, Instant now) {
    Instant opening = rules.nextOpening(now, Priority.NORMAL);
    List<GatewayStatus> gateways =
        scheduler.ask(Gateways::snapshots).stream()
            .map(
                gateway ->
                    new GatewayStatus(
                        gateway.name(),
                        gateway.pace(),
                        gateway.quiet().isZero()
                            ? null
                            : steady(gateway.name(), time.now().plus(gateway.quiet())),
                        gateway.outage(),
                        gateway.upSince(),
                        gateway.learnt()))
            .toList();
    return new NodeStatus(
        running,
        sent,
        problem,
        opening.isAfter(now) ? opening : null,
        scheduler.oldestDue().orElse(null),
        gateways);
  }

  /** Rounded up to what the database keeps, so that no successor begins early. */
  private Instant steady(String gateway, Instant until) {
    return quietUntil.merge(
        gateway,
        until.plusNanos(999_999).truncatedTo(ChronoUnit.MILLIS),
        (known, next) -> Duration.between(known, next).abs().compareTo(JITTER) < 0 ? known : next);
  }

  /** A sender that crashed may have sent once more at its rate after it last wrote. */
  private Duration quietTime(GatewayStatus earlier, @Nullable Rate rateAtCrash) {
    Instant until = earlier.quietUntil();
    Duration left = until == null ? Duration.ZERO : Duration.between(time.now(), until);
    Duration least = rateAtCrash == null ? Duration.ZERO : rateAtCrash.timeFor(1);
    return left.compareTo(least) > 0 ? left : least;
  }
}
