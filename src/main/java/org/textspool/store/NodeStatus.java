package org.textspool.store;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a sender says of itself, for {@code status} and for its successor's pacing.
 *
 * @param running still true after a crash
 * @param sent since it took the queue
 * @param problem why its last execution failed
 * @param quietHoursEnd set during quiet hours
 * @param oldestDue when the oldest due message was queued
 */
public record NodeStatus(
    boolean running,
    long sent,
    @Nullable String problem,
    @Nullable Instant quietHoursEnd,
    @Nullable Instant oldestDue,
    List<GatewayStatus> gateways) {
  public static final NodeStatus NONE = new NodeStatus(false, 0, null, null, null, List.of());
}
