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
import org.textspool.job.Run;
import org.textspool.job.RunStats;
import org.textspool.message.LockOwner;
import org.textspool.message.Priority;
import org.textspool.pacing.Rate;
import org.textspool.routing.Gateway;
import org.textspool.spool.GatewayStatus;
import org.textspool.spool.NodeStatus;
import org.textspool.util.Disk;

/** Carries the pace from one owner of a queue to the next, and says meanwhile how it is doing. */
final class StatusPublisher {
  private final Run.Parts parts;
  private final LockOwner owner;
  private final Path shared;
  private final Path whileRunning;
  private final LiveCounts liveCounts;
  private final NodeStatus inherited;
  private NodeStatus written = NodeStatus.NONE;
  private Counts countsWritten = Counts.ZERO;
  private @Nullable String execution;
  private @Nullable String problem;

  StatusPublisher(Run.Parts parts, LockOwner owner) throws IOException {
    this.parts = parts;
    this.owner = owner;
    this.shared = NodeStatus.fileOf(parts.spool().layout());
    this.whileRunning = parts.spool().lock().statusFile();
    this.liveCounts = new LiveCounts(parts.spool().layout());
    this.inherited = NodeStatus.read(shared);
    for (GatewayStatus earlier : inherited.gateways()) {
      Gateway gateway = parts.validator().gateways().named(earlier.name());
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
    Instant now = parts.time().now();
    Instant last = requireNonNullElse(written.heartbeat(), Instant.EPOCH);
    if (!status(true, last, inherited).equals(written)
        || Duration.between(last, now).abs().compareTo(NodeStatus.HEARTBEAT) >= 0) {
      written = status(true, now, inherited);
      Disk.replace(whileRunning, written.toJson());
    }
    if (execution != null && !parts.stats().counts().equals(countsWritten)) {
      writeCounts(execution);
    }
  }

  synchronized void publishLast() throws IOException {
    // Other nodes may have left since this one came.
    NodeStatus before = whileRunning.equals(shared) ? inherited : NodeStatus.read(shared);
    Disk.replace(shared, status(false, parts.time().now(), before).toJson());
  }

  private void writeCounts(String key) throws IOException {
    countsWritten = parts.stats().counts();
    liveCounts.write(key, owner, countsWritten, parts.time().now());
  }

  private NodeStatus status(boolean running, Instant heartbeat, NodeStatus before) {
    RunStats stats = parts.stats();
    Instant now = parts.time().now();
    Instant opening = parts.validator().rules().nextOpening(now, Priority.NORMAL);
    List<GatewayStatus> gateways =
        parts.scheduler().gateways().stream()
            .map(
                gateway ->
                    new GatewayStatus(
                        gateway.name(),
                        gateway.pace(),
                        gateway.quiet().isZero() ? null : now.plus(gateway.quiet()),
                        gateway.outage(),
                        gateway.upSince(),
                        stats.attemptsAt(gateway.name()),
                        attemptsAt(gateway.name(), before),
                        gateway.learnt()))
            .toList();
    return new NodeStatus(
        running,
        heartbeat,
        stats.sentEver(),
        before.sentEver(),
        stats.lastSuccess() == null ? before.lastSuccess() : stats.lastSuccess(),
        problem,
        opening.isAfter(now) ? opening : null,
        parts.scheduler().oldestDue().orElse(null),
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
    Duration left = until == null ? Duration.ZERO : Duration.between(parts.time().now(), until);
    // An owner that crashed may have sent once more after its last heartbeat.
    Duration least = inherited.running() && rate != null ? rate.timeFor(1) : Duration.ZERO;
    return left.compareTo(least) > 0 ? left : least;
  }
}
