package org.textspool.policy;

import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Recipient;
import org.textspool.routing.Traits;
import org.textspool.spool.Copy;

/**
 * What this process last saw of the ledger, so that the scheduler can pass over messages without
 * touching a file or a database. These are hints: {@link SendGuard} decides, and corrects them.
 */
public final class KnownLimits {
  /** Forgetting costs only a claim that comes to nothing. */
  private static final int MOST_HINTS = 50_000;

  private final Limits limits;
  private final Map<String, Instant> recipientsOverRate = new ConcurrentHashMap<>();
  private final Map<Text, Instant> textsSent = new ConcurrentHashMap<>();
  private final Map<Text, Instant> textsUnderWay = new ConcurrentHashMap<>();
  private final Set<Long> displaced = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean waitedFor = new AtomicBoolean();
  private final AtomicBoolean reopened = new AtomicBoolean();
  private volatile Day day = new Day(Instant.MIN, 0);

  /** The reason is empty for a moment's wait that nobody need hear of. */
  public record Wait(Instant until, String reason) {}

  private record Text(String recipient, int hash) {
    static Text of(Traits traits) {
      return new Text(traits.recipient(), traits.text());
    }

    static Text of(Message message) {
      return new Text(message.to().address(), message.text().hashCode());
    }
  }

  private record Day(Instant end, long segments) {}

  public KnownLimits(Limits limits) {
    this.limits = limits;
  }

  public Limits limits() {
    return limits;
  }

  /**
   * The same for messages of which one going may keep the next back. Null if there are none such.
   */
  public @Nullable Object lineOf(Traits message) {
    if (limits.recipientRate() != null) {
      return message.recipient();
    }
    return limits.repeatWindow() == null ? null : Text.of(message);
  }

  /** Null if no limit is known to keep it back. */
  public @Nullable Wait waitOf(Traits message, Priority priority, int segments, Instant now) {
    if (!limits.countsMessages()) {
      return null;
    }
    Wait wait = null;
    Instant underWay = textsUnderWay.getOrDefault(Text.of(message), now);
    if (underWay.isAfter(now)) {
      wait = new Wait(underWay, "");
    }
    Instant opening = recipientsOverRate.getOrDefault(message.recipient(), now);
    if (opening.isAfter(now)) {
      wait = new Wait(opening, "kept back by recipient-rate, " + limits.recipientRate());
    }
    Limits.Daily daily = limits.daily();
    Day today = day;
    if (daily != null
        && priority != Priority.HIGH
        && today.segments() + segments > daily.segments()
        && today.end().isAfter(now)
        && today.end().isAfter(opening)) {
      wait = new Wait(today.end(), "kept back by daily-limit, " + daily.segments() + " segments");
    }
    if (wait != null) {
      waitedFor.set(true);
    }
    return wait;
  }

  /** Whether it will probably be removed as a repeat once it is due, and so needs no gateway. */
  public boolean isRepeat(Traits message, Instant now) {
    return !textsSent.isEmpty() && textsSent.getOrDefault(Text.of(message), now).isAfter(now);
  }

  /** Whether an older copy has taken its key. Says so once. */
  public boolean takeDisplaced(Traits message) {
    return !displaced.isEmpty() && displaced.remove(Copy.hashOf(message.file()));
  }

  public boolean knowsOfDuplicates() {
    return !displaced.isEmpty() || !textsSent.isEmpty();
  }

  /** Whether a wait may have ended early since the last call, because a request came to nothing. */
  public boolean takeReopened() {
    return reopened.getAndSet(false);
  }

  void reopen() {
    if (waitedFor.getAndSet(false)) {
      reopened.set(true);
    }
  }

  boolean isOverRate(Recipient recipient, Instant now) {
    return recipientsOverRate.getOrDefault(recipient.address(), now).isAfter(now);
  }

  boolean knowsDayOf(Instant now) {
    return day.end().isAfter(now);
  }

  void setOverRate(Recipient recipient, @Nullable Instant until) {
    set(recipientsOverRate, recipient.address(), until);
  }

  void setSent(Message message, @Nullable Instant until) {
    set(textsSent, Text.of(message), until);
  }

  void setUnderWay(Message message, @Nullable Instant until) {
    set(textsUnderWay, Text.of(message), until);
  }

  void setDay(Instant end, long segments) {
    day = new Day(end, segments);
  }

  void addDisplaced(long name) {
    if (displaced.size() >= MOST_HINTS) {
      displaced.clear();
    }
    displaced.add(name);
  }

  private static <K> void set(Map<K, Instant> hints, K key, @Nullable Instant until) {
    if (hints.size() >= MOST_HINTS) {
      hints.clear();
    }
    hints.compute(key, (same, old) -> until);
  }
}
