package org.textspool.transport;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.Optional;
import org.apache.http.client.utils.DateUtils;
import org.jspecify.annotations.Nullable;

/** Reads a {@code Retry-After} header: seconds, or a date in one of HTTP's three forms. */
public final class RetryAfter {
  private RetryAfter() {}

  /**
   * Null if it is absent or unreadable.
   *
   * @param date the reply's own {@code Date}, which spares us trusting that two clocks agree
   */
  public static @Nullable Duration parse(
      @Nullable String value, @Nullable String date, Instant now) {
    if (value == null) {
      return null;
    }
    String typed = value.strip();
    if (typed.matches("[0-9]+")) {
      return Duration.ofSeconds(typed.length() > 9 ? Integer.MAX_VALUE : Long.parseLong(typed));
    }
    Instant until = instant(typed);
    if (until == null) {
      return null;
    }
    Duration wait =
        Duration.between(requireNonNullElse(date == null ? null : instant(date), now), until);
    return wait.isNegative() ? Duration.ZERO : wait;
  }

  private static @Nullable Instant instant(String date) {
    return Optional.ofNullable(DateUtils.parseDate(date)).map(Date::toInstant).orElse(null);
  }
}
