package org.textspool.policy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.Copy;
import org.textspool.spool.CopyFinder;
import org.textspool.spool.Ledger;

/**
 * Knows which texts went to whom lately. Only a request that was accepted or is in doubt opens the
 * window. While one is under way its copies wait, so that they are still there if it fails.
 */
record RepeatWindow(Duration window, Ledger ledger, CopyFinder finder, KnownLimits known) {
  /** How soon a copy asks again about one that another node has in flight. */
  private static final Duration ASK_AGAIN = Duration.ofSeconds(1);

  enum Answer {
    NEW,
    UNDER_WAY,
    REPEAT
  }

  private enum State {
    SENDING,
    IN_DOUBT,
    SENT
  }

  private record Last(State state, String id, Instant time) {
    static @Nullable Last of(@Nullable String stored) {
      if (stored == null) {
        return null;
      }
      String[] words = stored.split(" ", 3);
      return new Last(State.valueOf(words[0]), words[1], Instant.parse(words[2]));
    }
  }

  boolean isRepeat(Copy copy, Instant now) throws IOException {
    return isRepeat(copy, Last.of(ledger.get(keyOf(copy))), now);
  }

  /** For a claimed copy, before each request. */
  Answer take(Copy copy, Instant now) throws IOException {
    while (true) {
      String stored = ledger.get(keyOf(copy));
      Last last = Last.of(stored);
      if (isRepeat(copy, last, now)) {
        return Answer.REPEAT;
      }
      if (last != null
          && last.id().equals(copy.id())
          && last.state() == State.IN_DOUBT
          && endOf(last).isAfter(now)) {
        return Answer.NEW;
      }
      if (last != null
          && last.state() == State.SENDING
          && !last.id().equals(copy.id())
          && finder.isClaimed(last.id())) {
        known.setUnderWay(copy.message(), now.plus(ASK_AGAIN));
        return Answer.UNDER_WAY;
      }
      if (ledger.replace(keyOf(copy), stored, valueOf(State.SENDING, copy, now))) {
        return Answer.NEW;
      }
    }
  }

  /** For a request that was accepted, or may have been. */
  void open(Copy copy, boolean certain, Instant now) throws IOException {
    ledger.update(keyOf(copy), old -> valueOf(certain ? State.SENT : State.IN_DOUBT, copy, now));
    known.setSent(copy.message(), certain ? now.plus(window) : null);
    known.setUnderWay(copy.message(), null);
  }

  /** For a request that came to nothing. An earlier one in doubt counts until the message fails. */
  void giveUp(Copy copy, boolean failed) throws IOException {
    String stored = ledger.get(keyOf(copy));
    Last last = Last.of(stored);
    if (last != null
        && last.id().equals(copy.id())
        && (last.state() == State.SENDING || (failed && last.state() == State.IN_DOUBT))) {
      ledger.replace(keyOf(copy), stored, null);
      known.setSent(copy.message(), null);
    }
    known.setUnderWay(copy.message(), null);
  }

  private boolean isRepeat(Copy copy, @Nullable Last last, Instant now) {
    Instant end =
        last == null
                || last.state() == State.SENDING
                || (last.state() == State.IN_DOUBT && last.id().equals(copy.id()))
            ? now
            : endOf(last);
    known.setSent(copy.message(), end.isAfter(now) ? end : null);
    return end.isAfter(now);
  }

  private Instant endOf(Last last) {
    return last.time().plus(window);
  }

  /** A request may take longer than a short window lasts. */
  private Ledger.Value valueOf(State state, Copy copy, Instant now) {
    return new Ledger.Value(
        state + " " + requireNonNull(copy.id()) + " " + now,
        now.plus(state == State.SENDING ? window.plusDays(1) : window));
  }

  private static long keyOf(Copy copy) {
    return Ledger.keyOf("repeat-window", copy.message().to().address(), copy.message().text());
  }
}
