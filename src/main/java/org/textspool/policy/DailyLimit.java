package org.textspool.policy;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Segments;
import org.textspool.spool.Ledger;

/** Counts each day's segments. High priority counts too, but never waits. */
record DailyLimit(Limits.Daily limit, Ledger ledger, KnownLimits known) implements Allowance {
  @Override
  public void look(Message message, Instant now) throws IOException {
    if (!known.knowsDayOf(now)) {
      known.setDay(limit.endOfDay(now), segmentsIn(ledger.get(keyOf(now))));
    }
  }

  @Override
  public boolean spend(Message message, Instant now) throws IOException {
    return add(
        Segments.of(message.text()).count(), message.schedule().priority() == Priority.HIGH, now);
  }

  @Override
  public void refund(Message message, Instant spentAt) throws IOException {
    add(-Segments.of(message.text()).count(), true, spentAt);
  }

  private boolean add(int segments, boolean regardless, Instant moment) throws IOException {
    Instant end = limit.endOfDay(moment);
    while (true) {
      String old = ledger.get(keyOf(moment));
      long total = Math.max(0, segmentsIn(old) + segments);
      boolean room = regardless || total <= limit.segments();
      // Kept past midnight, for a node whose clock is behind.
      Ledger.Value next = new Ledger.Value(String.valueOf(total), end.plus(Duration.ofDays(1)));
      if (!room || ledger.replace(keyOf(moment), old, next)) {
        known.setDay(end, room ? total : segmentsIn(old));
        return room;
      }
    }
  }

  private long keyOf(Instant moment) {
    return Ledger.keyOf("daily-limit", LocalDate.ofInstant(moment, limit.zone()).toString());
  }

  private static long segmentsIn(@Nullable String stored) {
    return stored == null ? 0 : Long.parseLong(stored);
  }
}
