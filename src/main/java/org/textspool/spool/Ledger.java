package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Sha256;

/**
 * What a queue remembers of messages beyond their files, such as keys that were used and what a
 * limit has spent: short values under hashes, each kept until its own time.
 *
 * <p>Guarantee: {@link #replace} is atomic among all threads, processes and nodes, and on return it
 * survives the death of this process. Nothing is opened or created before the first use.
 */
public interface Ledger extends Closeable {
  /** The text is one line of ASCII. */
  record Value(String text, Instant keepUntil) {}

  /** Null if there is none, or its time is up. */
  @Nullable String get(long key) throws IOException;

  /** Answers false, and changes nothing, unless the key still has the expected text. */
  boolean replace(long key, @Nullable String expected, @Nullable Value next) throws IOException;

  /** Called about once a second, to keep it durable and small. */
  void maintain() throws IOException;

  /** The function may be called again, if another writer comes between. Null removes the value. */
  default void update(long key, Function<@Nullable String, @Nullable Value> change)
      throws IOException {
    while (true) {
      String old = get(key);
      Value next = change.apply(old);
      if (Objects.equals(old, next == null ? null : next.text()) || replace(key, old, next)) {
        return;
      }
    }
  }

  /** No part but the last may hold a line break. */
  static long keyOf(String... parts) {
    return Sha256.firstLong(String.join("\n", parts));
  }
}
