package org.textspool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.IntHashSet;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What the index keeps of a block of history: enough to count it, and to rule it out of a search.
 */
final class BlockSummary {
  private final IntHashSet terms = new IntHashSet();
  private final Set<String> refs = new HashSet<>();
  private final Map<String, Long> events = new HashMap<>();
  private Instant first = Instant.MAX;
  private Instant last = Instant.MIN;

  /** Two terms with one hash only make a search read a block in vain. */
  static int hash(String term) {
    return term.hashCode();
  }

  /** Whether stored {@link #terms} have any of these. */
  static boolean hasAny(byte[] terms, int[] hashes) {
    IntBuffer sorted = ByteBuffer.wrap(terms).asIntBuffer();
    for (int hash : hashes) {
      for (int low = 0, high = sorted.limit(); low < high; ) {
        int middle = (low + high) >>> 1;
        int found = sorted.get(middle);
        if (found == hash) {
          return true;
        }
        if (found < hash) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
    }
    return false;
  }

  void add(HistoryEntry entry) {
    Filter.Facts facts = entry.facts();
    facts.names().forEach(name -> terms.add(hash(name)));
    if (facts.to() != null) {
      terms.add(hash(facts.to()));
      terms.add(hash(Query.lastDigits(facts.to())));
    }
    if (facts.ref() != null) {
      refs.add(Query.fold(facts.ref()));
    }
    events.merge(entry.event(), 1L, Long::sum);
    first = entry.time().isBefore(first) ? entry.time() : first;
    last = entry.time().isAfter(last) ? entry.time() : last;
  }

  /** The hashes of its ids, file names, numbers and their last digits, in order. */
  byte[] terms() {
    int[] sorted = terms.toArray();
    Arrays.sort(sorted);
    ByteBuffer bytes = ByteBuffer.allocate(sorted.length * Integer.BYTES);
    bytes.asIntBuffer().put(sorted);
    return bytes.array();
  }

  /** In lower case, one to a line. */
  byte[] refs() {
    return String.join("\n", refs).getBytes(UTF_8);
  }

  Map<String, Long> events() {
    return events;
  }

  Instant first() {
    return first;
  }

  Instant last() {
    return last;
  }
}
