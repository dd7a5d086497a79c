package org.textspool.search;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A page of the things that matched, and how many did.
 *
 * @param next the offset of the next page, which is further on if some were found to have gone
 * @param asOf null if it is current
 */
public record Listing<T>(long total, List<T> shown, long next, @Nullable Instant asOf) {
  /** Keeps one page in an order, out of any number. */
  static final class Top<T> implements Consumer<T> {
    private final PriorityQueue<T> kept;
    private final Comparator<T> order;
    private final Page page;
    private long total;

    Top(Comparator<T> order, Page page) {
      this.kept = new PriorityQueue<>(order.reversed());
      this.order = order;
      this.page = page;
    }

    @Override
    public void accept(T found) {
      total++;
      kept.add(found);
      if (kept.size() > page.end()) {
        kept.remove();
      }
    }

    /** The page's last, once the page is full. */
    Optional<T> last() {
      return kept.size() < page.end() ? Optional.empty() : Optional.ofNullable(kept.peek());
    }

    Listing<T> listing() {
      return new Listing<>(
          total, kept.stream().sorted(order).skip(page.offset()).toList(), page.end(), null);
    }
  }
}
