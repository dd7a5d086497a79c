package org.textspool.index;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/** The first of the things that matched, and how many did. */
public record Listing<T>(long total, List<T> shown) {
  /** Keeps the first few in an order, out of any number. */
  static final class Top<T> implements Consumer<T> {
    private final PriorityQueue<T> kept;
    private final Comparator<T> order;
    private final int limit;
    private long total;

    Top(Comparator<T> order, int limit) {
      this.kept = new PriorityQueue<>(order.reversed());
      this.order = order;
      this.limit = limit;
    }

    @Override
    public void accept(T found) {
      total++;
      kept.add(found);
      if (kept.size() > limit) {
        kept.remove();
      }
    }

    Listing<T> listing() {
      return new Listing<>(total, kept.stream().sorted(order).toList());
    }
  }
}
