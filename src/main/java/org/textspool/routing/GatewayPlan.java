package org.textspool.routing;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Rate;

/**
 * A gateway's place among the others, and its pace.
 *
 * @param prefixes the beginnings of the numbers that it serves
 * @param fallback the gateway that steps in while this one is out
 * @param countsSegments the rate is in SMS parts, not messages
 */
public record GatewayPlan(
    String name,
    List<String> prefixes,
    @Nullable String fallback,
    @Nullable Rate rate,
    boolean countsSegments,
    int maxRejections) {
  /** The name of the gateway that the unprefixed settings describe. */
  public static final String DEFAULT = "default";

  /** How much of the rate a message of so many parts uses. */
  public int cost(int segments) {
    return countsSegments ? segments : 1;
  }
}
