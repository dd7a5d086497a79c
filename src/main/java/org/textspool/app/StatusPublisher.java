package org.textspool.app;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.textspool.job.Counts;
import org.textspool.job.LiveCounts;
import org.textspool.job.RunStats;
import org.textspool.message.LockOwner;
import org.textspool.message.Priority;
import org.textspool.pacing.Rate;
import org.textspool.policy.Validator;
import org.textspool.routing.Gateway;
import org.textspool.schedule.Scheduler;
import org.textspool.spool.GatewayStatus;
import org.textspool.spool.NodeStatus;
import org.textspool.spool.QueueLayout;
import org.textspool.util.Disk;
import org.textspool.util.Time;

/** Carries the pace from one owner of a queue to the next, and says meanwhile how it is doing. */
final class StatusPublisher {
  private final RunStats stats;
  private final Scheduler scheduler;
  private final Validator validator;
  private final Time time;
  private final LockOwner owner;
  private final Path shared;
  private final Path whileRunning;
  private final LiveCounts liveCounts;
  private final NodeStatus inherited;
  private NodeStatus written = NodeStatus.NONE;
  private Counts countsWritten = Counts.ZERO;
  private @Nullable String execution;
  private @Nullable String problem;

  StatusPublisher(
      QueueLayout layout,
      LockOwner owner,
      RunStats stats,
      Scheduler scheduler,
      Validator validator,
      Time time)
      throws IOException {
    this.stats = stats;
    this.scheduler = scheduler;
    this.validator = validator;
    this.time = time;
    this.owner = owner;
    this.shared = NodeStatus.fileOf(layout);
    this.whileRunning = shared;
    this.liveCounts = new LiveCounts(layout);
    this.inherited = NodeStatus.read(shared);
    for (GatewayStatus earlier : inherited.gateways()) {
      Gateway gateway = validator.gateways().named(earlier.name());
      if (gateway != null) {
        gateway.resume(quietTime(earlier, gateway.plan().rate()), earlier.learnt());
      }
    }
  }

  synchronized void began(String key) throws IOException {
    execution = key;
    problem = null;
    writeCounts(key);
  }

  synchronized void ended(@Nullable String why) {
    problem = why;
    try {
      liveCounts.delete(requireNonNull(execution));
    } catch (IOException e) {
      // They are looked at only for an execution that has not stored its end.
      Logger.getLogger("textspool").log(Level.FINE, "Live counts were left behind", e);
    }
    execution = null;
  }

  /** Writes what has changed, and otherwise only the heartbeat. */
  synchronized void publish() throws IOException {
    Instant now = time.now();
    Instant last = requireNonNullElse(written.heartbeat(), Instant.EPOCH);
    if (!status(true, last, inherited).equals(written)
        || Duration.between(last, now).abs().compareTo(NodeStatus.HEARTBEAT) >= 0) {
      written = status(true, now, inherited);
      Disk.replace(whileRunning, written.toJson());
    }
    if (execution != null && !stats.counts().equals(countsWritten)) {
      writeCounts(execution);
    }
  }

  synchronized void publishLast() throws IOException {
    // Other nodes may have left since this one came.
    NodeStatus before = whileRunning.equals(shared) ? inherited : NodeStatus.read(shared);
    Disk.replace(shared, status(false, time.now(), before).toJson());
  }

  private void writeCounts(String key) throws IOException {
    countsWritten = stats.counts();
    liveCounts.write(key, owner, countsWritten, time.now());
  }

  private NodeStatus status(boolean running, Instant heartbeat, NodeStatus before) {

    Instant now = time.now();
    Instant opening = validator.rules().nextOpening(now, Priority.NORMAL);
    List<GatewayStatus> gateways =
        scheduler.gateways().stream()
            .map(
                gateway ->
                    new GatewayStatus(
                        gateway.name(),
                        gateway.pace(),
                        gateway.quiet().isZero() ? null : now.plus(gateway.quiet()),
                        gateway.outage(),
                        gateway.upSince(),
                        Map.of(),
                        attemptsAt(gateway.name(), before),
                        gateway.learnt()))
            .toList();
    return new NodeStatus(
        running,
        heartbeat,
        0,
        before.sentEver(),
        before.lastSuccess(),
        problem,
        opening.isAfter(now) ? opening : null,
        scheduler.oldestDue().orElse(null),
        gateways);
  }

  private static Map<String, Long> attemptsAt(String gateway, NodeStatus status) {
    return status.gateways().stream()
        .filter(each -> each.name().equals(gateway))
        .map(GatewayStatus::attemptsEver)
        .findFirst()
        .orElse(Map.of());
  }

  private Duration quietTime(GatewayStatus earlier, @Nullable Rate rate) {
    Instant until = earlier.quietUntil();
    Duration left = until == null ? Duration.ZERO : Duration.between(time.now(), until);
    // An owner that crashed may have sent once more after its last heartbeat.
    Duration least = inherited.running() && rate != null ? rate.timeFor(1) : Duration.ZERO;
    return left.compareTo(least) > 0 ? left : least;
  }
}
