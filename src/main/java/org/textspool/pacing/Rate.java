package org.textspool.pacing;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.util.Durations;

/** A ceiling: at most {@code count} in any stretch of time as long as {@code per}. */
public record Rate(int count, Duration per) {
  private static final Pattern FORM = Pattern.compile("([0-9]{1,7}) ?/ ?([0-9]*)([a-z]+)");

  /** Takes {@code 200/s}, {@code 30/min} or {@code 300/5s}. */
  public static Rate parse(String text) {
    String cure = "give a count and a time, such as 200/s, 30/min or 1000/h";
    Matcher typed = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!typed.matches()) {
      throw new IllegalArgumentException(cure);
    }
    Duration per;
    try {
      per = Durations.parse((typed.group(2).isEmpty() ? "1" : typed.group(2)) + typed.group(3));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(cure, e);
    }
    int count = Integer.parseInt(typed.group(1));
    if (count == 0 || per.isZero() || per.toDays() > 31) {
      throw new IllegalArgumentException(cure);
    }
    return new Rate(count, per);
  }

  /**
   * The window that the count is spread over. It is longer than the gateway's, because requests do
   * not all take the same time to get there.
   */
  public Duration window() {
    return per.plus(per.dividedBy(200)).plusMillis(Math.min(15, per.toMillis() / 30));
  }

  /** How much of the schedule this many messages take up. */
  public Duration timeFor(long messages) {
    return window().multipliedBy(messages).dividedBy(count);
  }

  /**
   * The time between messages when several nodes share the rate. It has a wider margin, because no
   * node sees when the others' requests really leave.
   */
  public Duration gapInGroup() {
    return per.plus(per.dividedBy(100))
        .plusMillis(Math.min(25, per.toMillis() / 30))
        .dividedBy(count);
  }

  public double perSecond() {
    return count * 1e9 / window().toNanos();
  }

  @Override
  public String toString() {
    return count + "/" + Durations.format(per).replaceFirst("^1(?=[a-z]+$)", "");
  }
}
