package org.textspool.bench;

import java.util.Arrays;
import java.util.StringJoiner;

/** Requests a second over time, as SVG. */
final class Plot {
  private static final long STEP_NANOS = 250_000_000;

  private Plot() {}

  static String of(long[] sortedTimes, int limit) {
    long first = sortedTimes[0];
    long span = sortedTimes[sortedTimes.length - 1] - first;
    StringJoiner points = new StringJoiner(" ");
    for (long at = 0; at <= span; at += STEP_NANOS) {
      long end = first + at;
      long inLastSecond =
          Arrays.stream(sortedTimes)
              .filter(time -> time <= end && end - time < 1_000_000_000)
              .count();
      points.add((50 + 640 * at / span) + "," + (200 - 140 * inLastSecond / limit));
    }
    return """
    <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 710 230" font-family="sans-serif" font-size="12">
    <rect width="710" height="230" fill="white"/>
    <text x="50" y="18" font-size="14">Requests in the last second, with no rate set</text>
    <path d="M50 30V200H690" fill="none" stroke="gray"/>
    <path d="M50 60H690" stroke="firebrick" stroke-dasharray="4"/>
    <g text-anchor="end"><text x="690" y="46" fill="firebrick">the gateway's limit</text>
    <text x="44" y="64">%d</text><text x="44" y="204">0</text><text x="690" y="218">%d s</text></g>
    <text x="50" y="218">0 s</text>
    <polyline fill="none" stroke="steelblue" stroke-width="2" points="%s"/>
    </svg>
    """
        .formatted(limit, span / 1_000_000_000, points);
  }
}
