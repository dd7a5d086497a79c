package org.textspool.search;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.routing.GatewayPlan;

/**
 * One thing that a {@link Check} has found.
 *
 * @param kind by which the page chooses its own words and its advice
 * @param level OK for good news
 * @param subject the gateway, hook, process or message that it is about
 * @param detail the cause, in the words of whoever gave it
 * @param summary all of it, for a terminal
 */
public record Finding(
    String kind,
    Check.Level level,
    @Nullable String subject,
    @Nullable Instant since,
    @Nullable String detail,
    String summary) {
  public static Finding of(String kind, Check.Level level, String summary) {
    return new Finding(kind, level, null, null, null, summary);
  }

  public Finding about(@Nullable String name, @Nullable Instant start, @Nullable String cause) {
    return new Finding(kind, level, name, start, cause, summary);
  }

  static String titleOf(String gateway) {
    return gateway.equals(GatewayPlan.DEFAULT) ? "the gateway" : "gateway " + gateway;
  }
}
