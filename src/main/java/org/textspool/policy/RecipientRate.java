package org.textspool.policy;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.pacing.Rate;
import org.textspool.spool.Ledger;

/**
 * Keeps the times of each recipient's latest messages, so the rate holds in any stretch of time.
 */
record RecipientRate(Rate rate, Ledger ledger, KnownLimits known) implements Allowance {
  @Override
  public void look(Message message, Instant now) throws IOException {
    if (!known.isOverRate(message.to(), now)) {
      learn(message, recent(ledger.get(keyOf(message)), now));
    }
  }

  @Override
  public boolean spend(Message message, Instant now) throws IOException {
    while (true) {
      String old = ledger.get(keyOf(message));
      List<Long> times = recent(old, now);
      boolean room = times.size() < rate.count();
      if (room) {
        times.add(now.toEpochMilli());
        Collections.sort(times);
      }
      if (!room || ledger.replace(keyOf(message), old, valueOf(times))) {
        learn(message, times);
        return room;
      }
    }
  }

  @Override
  public void refund(Message message, Instant spentAt) throws IOException {
    ledger.update(
        keyOf(message),
        old -> {
          List<Long> times = recent(old, spentAt);
          times.remove(Long.valueOf(spentAt.toEpochMilli()));
          return valueOf(times);
        });
    known.setOverRate(message.to(), null);
  }

  private void learn(Message message, List<Long> times) {
    int over = times.size() - rate.count();
    known.setOverRate(message.to(), over < 0 ? null : endOf(times.get(over)));
  }

  /** Oldest first. */
  private List<Long> recent(@Nullable String stored, Instant now) {
    return Stream.ofNullable(stored)
        .flatMap(text -> Arrays.stream(text.split(" ")))
        .map(Long::valueOf)
        .filter(time -> endOf(time).isAfter(now))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private Ledger.@Nullable Value valueOf(List<Long> times) {
    return times.isEmpty()
        ? null
        : new Ledger.Value(
            times.stream().map(String::valueOf).collect(Collectors.joining(" ")),
            endOf(times.get(times.size() - 1)));
  }

  private Instant endOf(long time) {
    return Instant.ofEpochMilli(time).plus(rate.per());
  }

  private static long keyOf(Message message) {
    return Ledger.keyOf("recipient-rate", message.to().address());
  }
}
