package org.textspool.sandbox;

import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Rate;

/**
 * How the sandbox treats requests.
 *
 * @param rate more than this in any window gets 429; null for no limit
 * @param capacity more requests at once get 503; zero for no limit
 * @param failShare of requests, answered 500 and not taken
 * @param dropShare of requests, taken and then cut off without a reply
 */
public record Behaviour(
    Duration latency,
    @Nullable Rate rate,
    int capacity,
    double failShare,
    double dropShare,
    RandomGenerator random) {
  /** Always rejected. */
  public static final String UNKNOWN_NUMBER = "+12025550190";

  /** Always meets a passing fault. */
  public static final String TROUBLED_NUMBER = "+12025550191";

  /** Is always taken, and its receipt says that it was not delivered. */
  public static final String SWITCHED_OFF_NUMBER = "+12025550192";
}
