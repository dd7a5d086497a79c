package org.textspool.store;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Outage;
import org.textspool.pacing.Pace;

/**
 * One gateway, as a sender last saw it.
 *
 * @param quietUntil no request may leave before this
 * @param outage null while it is up
 * @param upSince when it came back, or when this process began to use it
 * @param learnt what the pacer has learnt, for the next sender's
 */
public record GatewayStatus(
    String name,
    Pace pace,
    @Nullable Instant quietUntil,
    @Nullable Outage outage,
    @Nullable Instant upSince,
    Map<String, Double> learnt) {}
