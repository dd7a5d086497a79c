package org.textspool.events;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Durations;
import org.textspool.util.Times;

/**
 * How a hook is doing, read from what is stored, so also while nothing serves it.
 *
 * @param backlog the events that it has yet to take
 * @param backlogIsPartial there may be more, since counting stops in order to stay quick
 * @param oldestSeconds the age of the oldest of them
 * @param failing an event that it did not take is still waiting
 * @param lostDays the days whose events were deleted before it had them
 */
public record HookStatus(
    String name,
    long backlog,
    boolean backlogIsPartial,
    long oldestSeconds,
    boolean failing,
    @Nullable String lastError,
    @Nullable Instant lastErrorAt,
    long setAside,
    long lostDays) {
  private static final Duration LATE = Duration.ofMinutes(15);

  /** One line for a person. */
  public String describe(Times times) {
    StringBuilder text = new StringBuilder(name + ": ");
    text.append(backlog == 0 ? "up to date" : waiting());
    if (lastError != null && lastErrorAt != null) {
      text.append("; last error at ").append(times.of(lastErrorAt)).append(": ").append(lastError);
    }
    if (setAside > 0) {
      text.append("; %s set aside".formatted(events(setAside)));
    }
    if (lostDays > 0) {
      text.append("; it missed the events of " + lostDays + (lostDays == 1 ? " day" : " days"));
    }
    return text.toString();
  }

  /** Whether a person should look at it. */
  public boolean needsAttention() {
    return failing || setAside > 0 || lostDays > 0 || oldestSeconds >= LATE.toSeconds();
  }

  /** The backlog in words. */
  public String waiting() {
    return "%s%s waiting, the oldest for %s"
        .formatted(
            backlogIsPartial ? "at least " : "",
            events(backlog),
            Durations.format(Duration.ofSeconds(oldestSeconds)));
  }

  public static String events(long count) {
    return count + (count == 1 ? " event" : " events");
  }
}
