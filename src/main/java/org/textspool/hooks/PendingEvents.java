package org.textspool.hooks;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.events.HookState;

/**
 * The events that a hook has read and its receiver has not taken: which is tried when, and which is
 * given up. Pure logic.
 *
 * <p>One answer seldom shows whether the event or the receiver is at fault. So a refused event
 * waits while those of other messages are tried, and it is blamed only if they are taken. New
 * events and repeats are slowed apart, so that one bad event does not delay the good ones.
 */
final class PendingEvents {
  private static final int MOST = 10_000;
  private static final int STRIKES_TO_GIVE_UP = 10;
  private static final int FREE_FAILURES = 3;
  private static final Duration LONGEST_REFUSAL = Duration.ofDays(3);

  private final List<Entry> entries = new ArrayList<>();
  private final Backoff news = new Backoff(Duration.ofMinutes(1));
  private final Backoff repeats = new Backoff(Duration.ofMinutes(1));
  private Instant pausedUntil = Instant.MIN;
  private long taken;

  private static final class Entry {
    private final HookEvent event;
    private final Backoff backoff = new Backoff(Duration.ofMinutes(5));
    private int strikes;
    private @Nullable Instant refusedSince;

    /** How many events had been taken when this one was last refused. */
    private long takenThen;

    Entry(HookEvent event, int strikes, @Nullable Instant refusedSince) {
      this.event = event;
      this.strikes = strikes;
      this.refusedSince = refusedSince;
    }
  }

  PendingEvents(List<HookState.Pending> stored) {
    for (HookState.Pending each : stored) {
      HookEvent.of(each.line())
          .ifPresent(event -> entries.add(new Entry(event, each.strikes(), each.refusedSince())));
    }
  }

  List<HookState.Pending> stored() {
    return entries.stream()
        .map(entry -> new HookState.Pending(entry.event.line(), entry.strikes, entry.refusedSince))
        .toList();
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Whether another event should be read, given that none is due. */
  boolean wantsMore(Instant now) {
    return entries.size() < MOST && news.isOver(now) && !pausedUntil.isAfter(now);
  }

  void add(HookEvent event) {
    entries.add(new Entry(event, 0, null));
  }

  /** The event to try now. It is always the oldest of its subject. */
  Optional<HookEvent> due(Instant now) {
    if (pausedUntil.isAfter(now)) {
      return Optional.empty();
    }
    Set<String> subjects = new HashSet<>();
    Entry first = null;
    for (Entry entry : entries) {
      if (subjects.add(entry.event.subject())
          && isDue(entry, now)
          && (first == null || entry.backoff.until().isBefore(first.backoff.until()))) {
        first = entry;
      }
    }
    return Optional.ofNullable(first).map(entry -> entry.event);
  }

  /** Ends the waits that the receiver did not ask for, for a last try. */
  void hurry() {
    news.reset();
    repeats.reset();
    entries.forEach(entry -> entry.backoff.reset());
  }

  /** Answers whether the event is thereby given up. */
  boolean onAnswer(HookEvent event, Answer answer, Instant now) {
    Entry entry =
        entries.stream().filter(each -> each.event.equals(event)).findFirst().orElseThrow();
    pausedUntil = answer.pause().isZero() ? Instant.MIN : now.plus(answer.pause());
    boolean done =
        switch (answer.kind()) {
          case TAKEN -> {
            taken++;
            news.reset();
            repeats.reset();
            yield true;
          }
          case UNAVAILABLE -> {
            news.fail(now, 0);
            repeats.fail(now, 0);
            entry.takenThen = taken;
            yield false;
          }
          case FAILED -> refuse(entry, STRIKES_TO_GIVE_UP, now);
          case BAD_REQUEST -> refuse(entry, 1, now);
          case NEVER -> true;
        };
    if (done) {
      entries.remove(entry);
    }
    return done && answer.kind() != Answer.Kind.TAKEN;
  }

  private boolean isDue(Entry entry, Instant now) {
    if (entry.refusedSince == null) {
      return news.isOver(now);
    }
    // The first sign that the receiver is back ends the wait of all that it had refused.
    return repeats.isOver(now)
        && (entry.backoff.isOver(now) || (entry.strikes == 0 && taken > entry.takenThen));
  }

  private boolean refuse(Entry entry, int mostStrikes, Instant now) {
    Instant since = entry.refusedSince;
    (since == null ? news : repeats).fail(now, FREE_FAILURES);
    entry.backoff.fail(now, 0);
    boolean singledOut = since != null && taken > entry.takenThen;
    entry.takenThen = taken;
    entry.strikes += singledOut ? 1 : 0;
    entry.refusedSince = requireNonNullElse(since, now);
    return (singledOut && entry.strikes >= mostStrikes)
        || (since != null && since.plus(LONGEST_REFUSAL).isBefore(now));
  }
}
