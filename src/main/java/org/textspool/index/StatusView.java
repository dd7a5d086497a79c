package org.textspool.index;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Pace;
import org.textspool.spool.GatewayStatus;
import org.textspool.spool.LockOwner;

/**
 * A status, as {@code --json} and the API give it.
 *
 * @param mayOperate whether the API's caller may change anything
 */
public record StatusView(
    String queue,
    Instant time,
    String diagnosis,
    Map<String, Long> counts,
    Map<String, Long> ages,
    long oldestSeconds,
    List<QueueCounts.Reason> reasons,
    @Nullable Instant nextDue,
    long sent,
    boolean watcher,
    @Nullable Instant lastSuccess,
    @Nullable String problem,
    List<NodeView> nodes,
    @Nullable Boolean mayOperate) {
  public record NodeView(
      String token,
      String role,
      String host,
      long pid,
      String user,
      Instant since,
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
    return new StatusView(
        status.queue().toString(),
        status.time(),
        status.diagnosis(),
        counts.byState(),
        counts.byAge(),
        counts.oldest().toSeconds(),
        counts.commonestReasons(),
        counts.nextDue(),
        status.sent(),
        status.isWatched(),
        status.lastSuccess(),
        status.problem(),
        status.nodes().stream().map(StatusView::view).toList(),
        mayOperate);
  }

  private static NodeView view(Status.Node node) {
    LockOwner owner = node.owner();
    return new NodeView(
        owner.token(),
        owner.role(),
        owner.host(),
        owner.pid(),
        owner.user(),
        owner.since(),
        node.status().sent(),
        node.status().gateways().stream().map(StatusView::view).toList());
  }

  private static PaceView view(GatewayStatus gateway) {
    Pace pace = gateway.pace();
    return new PaceView(
        gateway.name(), pace.concurrency(), pace.why(), pace.perSecond(), gateway.quietUntil());
  }
}
