package org.textspool.events;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
    long lostDays,
    String folder) {
  private static final int MOST_LINES = 20_000;
  private static final Duration LATE = Duration.ofMinutes(15);

  /** One for each hook that the queue keeps events for. */
  public static List<HookStatus> allIn(Path state, Clock clock) throws IOException {
    List<HookStatus> all = new ArrayList<>();
    for (HookFolder hook : HookFolder.allIn(state)) {
      all.add(of(hook, clock));
    }
    return all;
  }

  public static HookStatus of(HookFolder hook, Clock clock) throws IOException {
    HookState reached = hook.load();
    long backlog = reached.pending().size();
    Instant oldest = backlog == 0 ? null : reached.pending().get(0).line().time();
    Follower follower = new Follower(hook.state(), reached.cursor(), clock);
    Optional<StoredLine> line = follower.next();
    for (int read = 0; line.isPresent() && read < MOST_LINES; read++, line = follower.next()) {
      if (line.get().isAmong(reached.types())) {
        backlog++;
        oldest = oldest == null ? line.get().time() : oldest;
      }
    }
    HookState.Failure failure = reached.failure();
    return new HookStatus(
        hook.name(),
        backlog,
        line.isPresent(),
        oldest == null ? 0 : Math.max(0, Duration.between(oldest, clock.instant()).toSeconds()),
        failure != null && !reached.pending().isEmpty(),
        failure == null ? null : failure.reason(),
        failure == null ? null : failure.time(),
        HookFolder.countDistinctLines(hook.setAsideFile()),
        HookFolder.countDistinctLines(hook.lostFile()),
        hook.path().toString());
  }

  /** One line for a person. */
  public String describe(Times times) {
    StringBuilder text = new StringBuilder(name + ": ");
    text.append(backlog == 0 && !backlogIsPartial ? "up to date" : waiting());
    if (lastError != null && lastErrorAt != null) {
      text.append("; last error at ").append(times.of(lastErrorAt)).append(": ").append(lastError);
    }
    if (setAside > 0) {
      text.append("; %s set aside in %s/set-aside.jsonl".formatted(events(setAside), folder));
    }
    if (lostDays > 0) {
      text.append("; it never got the events of the days in %s/lost".formatted(folder));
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

  private static String events(long count) {
    return count + (count == 1 ? " event" : " events");
  }
}
