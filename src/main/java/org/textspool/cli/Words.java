package org.textspool.cli;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Durations;

/** Small turns of phrase that several commands share. */
final class Words {
  private Words() {}

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** As in "5m ago" or "in 20s". */
  static String relative(Instant moment, Instant now) {
    Duration gap = Duration.ofSeconds(Duration.between(now, moment).abs().toSeconds());
    if (gap.isZero()) {
      return "now";
    }
    return moment.isAfter(now) ? "in " + Durations.format(gap) : Durations.format(gap) + " ago";
  }

  static String time(@Nullable Instant moment) {
    return moment == null ? "-" : moment.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  static String orDash(@Nullable String text) {
    return text == null ? "-" : text;
  }
}
