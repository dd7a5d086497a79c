package org.textspool.policy;

import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.spool.Copy;
import org.textspool.spool.CopyFinder;
import org.textspool.spool.DedupKeys;
import org.textspool.spool.KeyCheck;
import org.textspool.spool.Ledger;
import org.textspool.spool.QueueStore;

/**
 * Checks a message against those before it: its dedup key, {@code repeat-window}, {@code
 * recipient-rate} and {@code daily-limit}. Safe for all workers. Without a key or a limit, it does
 * nothing.
 *
 * <p>The ledger decides among processes. The lock only keeps {@link KnownLimits} in step with it.
 */
public final class SendGuard implements Closeable {
  private final Lock lock = new ReentrantLock(true);
  private final Ledger ledger;
  private final Clock clock;
  private final KnownLimits known;
  private final DedupKeys keys;
  private final @Nullable RepeatWindow repeats;
  private final List<Allowance> allowances = new ArrayList<>();

  /** By id, for the requests that are under way. */
  private final Map<String, Instant> spentAt = new HashMap<>();

  /** Work on a file that no worker may begin to send meanwhile. */
  public interface Step<T> {
    T run() throws IOException;
  }

  public SendGuard(KnownLimits known, QueueStore store, Clock clock) {
    Limits limits = known.limits();
    this.known = known;
    this.clock = clock;
    this.ledger = store.ledger(clock);
    this.keys = new DedupKeys(ledger, store.layout(), clock, limits.dedupFor());
    this.repeats =
        limits.repeatWindow() == null
            ? null
            : new RepeatWindow(
                limits.repeatWindow(), ledger, new CopyFinder(store.layout()), known);
    if (limits.recipientRate() != null) {
      allowances.add(new RecipientRate(limits.recipientRate(), ledger, known));
    }
    if (limits.daily() != null) {
      allowances.add(new DailyLimit(limits.daily(), ledger, known));
    }
  }

  /** For a message that is not about to go: reserves its key, and spends nothing. Never a wait. */
  public Clearance look(Copy copy) throws IOException {
    Clearance byKey = clearanceOf(keys.reserve(copy));
    Instant sendAt = copy.message().schedule().sendAt();
    if (!byKey.equals(Clearance.GO) || !known.limits().countsMessages()) {
      return byKey;
    }
    return exclusively(
        () -> {
          Instant now = clock.instant();
          for (Allowance allowance : allowances) {
            allowance.look(copy.message(), now);
          }
          boolean due = sendAt == null || !sendAt.isAfter(now);
          return due && repeats != null && repeats.isRepeat(copy, now)
              ? repeated(copy)
              : Clearance.GO;
        });
  }

  /** For a claimed message, before each request. If it may go, {@link #onResult} must follow. */
  public Clearance admit(Copy copy) throws IOException {
    Clearance byKey = clearanceOf(keys.take(copy));
    return byKey.equals(Clearance.GO) && known.limits().countsMessages()
        ? exclusively(() -> withinLimits(copy))
        : byKey;
  }

  /**
   * Takes in how a request has ended, or {@link Event#FAILED}. To be called after the journal has
   * it and before the file is moved or deleted, and may be repeated.
   */
  public void onResult(Copy copy, Event result) throws IOException {
    boolean failed = result == Event.FAILED || result == Event.REJECTED;
    if (result == Event.SENT) {
      keys.sent(copy);
    } else if (failed) {
      keys.free(copy);
    }
    if (known.limits().countsMessages()) {
      exclusively(() -> settle(copy, result, failed));
    }
  }

  public <T> T exclusively(Step<T> step) throws IOException {
    lock.lock();
    try {
      return step.run();
    } finally {
      lock.unlock();
    }
  }

  /** For a duplicate that is about to be deleted. If it had a key of its own, that is used now. */
  public void onRemoval(Copy copy) throws IOException {
    keys.removed(copy);
  }

  /** Called about once a second. */
  public void maintain() throws IOException {
    ledger.maintain();
  }

  @Override
  public void close() throws IOException {
    ledger.close();
  }

  private Clearance withinLimits(Copy copy) throws IOException {
    Instant now = clock.instant();
    RepeatWindow.Answer answer =
        repeats == null ? RepeatWindow.Answer.NEW : repeats.take(copy, now);
    if (answer == RepeatWindow.Answer.UNDER_WAY) {
      return Clearance.WAIT;
    }
    Clearance clearance = answer == RepeatWindow.Answer.REPEAT ? repeated(copy) : Clearance.GO;
    if (!clearance.equals(Clearance.GO)) {
      return clearance;
    }
    for (int i = 0; i < allowances.size(); i++) {
      if (!allowances.get(i).spend(copy.message(), now)) {
        refund(allowances.subList(0, i), copy, now);
        if (repeats != null) {
          repeats.giveUp(copy, false);
        }
        return Clearance.WAIT;
      }
    }
    spentAt.put(copy.id(), now);
    return Clearance.GO;
  }

  private boolean settle(Copy copy, Event result, boolean failed) throws IOException {
    Instant spent = spentAt.remove(copy.id());
    boolean mayHaveGone = result == Event.SENT || result == Event.IN_DOUBT;
    if (repeats != null && mayHaveGone) {
      repeats.open(copy, result == Event.SENT, clock.instant());
    } else if (repeats != null) {
      repeats.giveUp(copy, failed);
    }
    if (spent != null && !mayHaveGone) {
      refund(allowances, copy, spent);
      known.reopen();
    }
    return mayHaveGone;
  }

  private static void refund(List<Allowance> spent, Copy copy, Instant at) throws IOException {
    for (Allowance allowance : spent) {
      allowance.refund(copy.message(), at);
    }
  }

  private Clearance repeated(Copy copy) throws IOException {
    if (keys.isReleased(copy)) {
      known.setSent(copy.message(), null);
      return Clearance.GO;
    }
    return new Clearance.Duplicate("the same text went to this number within repeat-window", "");
  }

  private Clearance clearanceOf(KeyCheck check) {
    if (check instanceof KeyCheck.First first) {
      if (first.displaced() != 0) {
        known.addDisplaced(first.displaced());
      }
      return Clearance.GO;
    }
    return check instanceof KeyCheck.Duplicate duplicate
        ? new Clearance.Duplicate(duplicate.reason(), duplicate.firstId())
        : new Clearance.Hold(KeyCheck.CORRECTION);
  }
}
