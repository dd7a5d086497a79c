package org.textspool.spool;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.textspool.message.Recipient;

/**
 * A map from phone numbers to places in a file, at 32 MB for a million. One thread may write while
 * any number read, and no reader waits.
 */
final class NumberTable {
  static final long NONE = -1;

  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  /** Each key is followed by its value. No key is zero, which marks a free slot. */
  private volatile AtomicLongArray slots = new AtomicLongArray(32);

  private int keys;

  /** The first digit tells a short code from a number, and keeps leading zeros. */
  static long keyOf(Recipient number) {
    return Long.parseLong((number.isShortCode() ? "2" : "1") + number.digits());
  }

  static String addressOf(long key) {
    String digits = Long.toString(key);
    return (digits.startsWith("1") ? "+" : "") + digits.substring(1);
  }

  long get(long key) {
    AtomicLongArray current = slots;
    int at = slotOf(key, current);
    return current.get(at) == key ? current.get(at + 1) : NONE;
  }

  void put(long key, long value) {
    if (write(key, value, slots) && ++keys > slots.length() / 8 * 3) {
      AtomicLongArray larger = new AtomicLongArray(slots.length() * 2);
      for (int at = 0; at < slots.length(); at += 2) {
        if (slots.get(at) != 0) {
          write(slots.get(at), slots.get(at + 1), larger);
        }
      }
      slots = larger;
    }
  }

  /** The values of the keys that pass, in no order. */
  LongStream values(LongPredicate wanted) {
    AtomicLongArray current = slots;
    return IntStream.range(0, current.length() / 2)
        .filter(pair -> current.get(2 * pair) != 0 && wanted.test(current.get(2 * pair)))
        .mapToLong(pair -> current.get(2 * pair + 1))
        .filter(value -> value != NONE);
  }

  /** True for a new key. The value goes first, so whoever sees the key sees that too. */
  private static boolean write(long key, long value, AtomicLongArray into) {
    int at = slotOf(key, into);
    into.set(at + 1, value);
    return into.getAndSet(at, key) == 0;
  }

  private static int slotOf(long key, AtomicLongArray in) {
    int evenMask = in.length() - 2;
    int at = (int) ((key * SCATTER) >>> Integer.SIZE) & evenMask;
    for (long found = in.get(at); found != 0 && found != key; found = in.get(at)) {
      at = (at + 2) & evenMask;
    }
    return at;
  }
}
