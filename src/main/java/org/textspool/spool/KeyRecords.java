package org.textspool.spool;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.spool.KeyRecord.State;

/** How the dedup keys are laid out in the ledger, and for how long they stay there. */
final class KeyRecords {
  private static final long SPAN_OF_RUNS = Ledger.keyOf("dedup-for");

  private final Ledger ledger;
  private final Clock clock;
  private final @Nullable Duration setting;
  private volatile @Nullable Duration span;

  /** Returns its argument to change nothing, and null to free the key. */
  interface Change {
    @Nullable KeyRecord apply(@Nullable KeyRecord old) throws IOException;
  }

  KeyRecords(Ledger ledger, Clock clock, @Nullable Duration setting) {
    this.ledger = ledger;
    this.clock = clock;
    this.setting = setting;
  }

  /**
   * A run notes its {@code dedup-for}, because a person's commands may not be given the setting.
   */
  Duration span() throws IOException {
    Duration known = span;
    if (known == null && setting != null) {
      ledger.update(SPAN_OF_RUNS, old -> lasting(setting.toString()));
      known = setting;
    } else if (known == null) {
      String noted = ledger.get(SPAN_OF_RUNS);
      known = noted == null ? DedupKeys.LONGEST : Duration.parse(noted);
    }
    span = known;
    return known;
  }

  @Nullable KeyRecord find(Message message) throws IOException {
    String text = ledger.get(keyOf(message));
    return text == null ? null : KeyRecord.decode(text);
  }

  boolean replace(Message message, @Nullable KeyRecord old, @Nullable KeyRecord next)
      throws IOException {
    if (Objects.equals(old, next)) {
      return true;
    }
    Ledger.Value value =
        next == null
            ? null
            : new Ledger.Value(
                next.encode(),
                next.time().plus(next.state() == State.SENT ? span() : DedupKeys.LONGEST));
    return ledger.replace(keyOf(message), old == null ? null : old.encode(), value);
  }

  /** Does nothing for a message without a key. */
  void update(Message message, Change change) throws IOException {
    boolean done = message.dedupKey() == null;
    while (!done) {
      KeyRecord old = find(message);
      done = replace(message, old, change.apply(old));
    }
  }

  boolean isReleased(Copy copy) throws IOException {
    return copy.id() != null && ledger.get(Ledger.keyOf("released", copy.id())) != null;
  }

  void setReleased(String id, boolean released) throws IOException {
    ledger.update(Ledger.keyOf("released", id), old -> released ? lasting("released") : null);
  }

  private Ledger.Value lasting(String text) {
    return new Ledger.Value(text, clock.instant().plus(DedupKeys.LONGEST));
  }

  private static long keyOf(Message message) {
    return Ledger.keyOf("key", message.to().address(), requireNonNull(message.dedupKey()));
  }
}
