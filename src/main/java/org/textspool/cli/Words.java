package org.textspool.cli;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Durations;
import org.textspool.util.Times;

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

  static String time(@Nullable Instant moment, Times times) {
    return moment == null ? "-" : times.of(moment);
  }

  /** The start of a text on one line, cut at a whole character. */
  static String start(@Nullable String text, int most) {
    String line = orDash(text).strip().replaceAll("\\s+", " ");
    return line.codePointCount(0, line.length()) <= most
        ? line
        : line.substring(0, line.offsetByCodePoints(0, most - 3)) + "...";
  }

  static String orDash(@Nullable String text) {
    return text == null ? "-" : text;
  }
}
