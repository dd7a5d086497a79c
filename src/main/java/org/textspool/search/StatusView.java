package org.textspool.search;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.events.HookStatus;
import org.textspool.message.LockOwner;
import org.textspool.message.Pause;
import org.textspool.pacing.Pace;
import org.textspool.store.GatewayStatus;
import org.textspool.util.Release;
import org.textspool.util.Times;

/**
 * A status, as {@code --json} and the API give it.
 *
 * @param mayOperate whether the API's caller may change anything
 */
public record StatusView(
    String queue,
    String version,
    Instant time,
    String diagnosis,
    List<Pause> paused,
    Map<String, Long> counts,
    Map<String, Long> ages,
    long oldestSeconds,
    List<Reasons.Reason> reasons,
    @Nullable Instant nextDue,
    @Nullable Instant quietUntil,
    long sent,
    long unmatchedReceipts,
    boolean watcher,
    @Nullable Instant lastSuccess,
    @Nullable String problem,
    List<NodeView> nodes,
    List<Heartbeats.GatewayState> gateways,
    List<HookStatus> hooks,
    long possibleStops,
    @Nullable Boolean mayOperate) {
  public record NodeView(
      String token,
      String role,
      String host,
      long pid,
      String user,
      Instant since,
      Instant heartbeat,
      @Nullable Instant stalledSince,
      long sent,
      List<PaceView> gateways) {}

  public record PaceView(
      String name,
      int concurrency,
      String why,
      @Nullable Double perSecond,
      @Nullable Instant quietUntil) {}

  public static StatusView of(Status status, @Nullable Boolean mayOperate) {
    QueueCounts counts = status.counts();
    Heartbeats heartbeats = status.heartbeats();

    return new StatusView(
        status.queue().toString(),
        Release.VERSION,
        heartbeats.time(),
        status.diagnosis(Times.UTC),
        status.paused(),
        counts.byState(),
        counts.byAge(),
        counts.oldest().toSeconds(),
        counts.commonestReasons(),
        counts.nextDue(),
        status.quietUntil(),
        heartbeats.counters().sent(),
        heartbeats.counters().unmatchedReceipts().values().stream()
            .mapToLong(Long::longValue)
            .sum(),
        heartbeats.isWatched(),
        heartbeats.counters().lastSuccess(),
        heartbeats.problem(),
        heartbeats.nodes().stream().map(StatusView::view).toList(),
        heartbeats.gateways(),
        status.hooks(),
        heartbeats.counters().possibleStops(),
        mayOperate);
  }

  private static NodeView view(Heartbeats.Node node) {
    LockOwner owner = node.owner();
    return new NodeView(
        owner.token(),
        owner.role(),
        owner.host(),
        owner.pid(),
        owner.user(),
        owner.since(),
        node.heartbeat(),
        node.stalledSince(),
        node.status().sent(),
        node.status().gateways().stream().map(StatusView::view).toList());
  }

  private static PaceView view(GatewayStatus gateway) {
    Pace pace = gateway.pace();
    return new PaceView(
        gateway.name(), pace.concurrency(), pace.why(), pace.perSecond(), gateway.quietUntil());
  }
}
