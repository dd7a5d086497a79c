package org.textspool.search;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of the things that matched, and how many did.
 *
 * @param end the place after the page
 */
public record Listing<T>(long total, List<T> shown, long end) {
  /** The offset of the next page, if there is one. */
  public @Nullable Long next() {
    return end < total ? end : null;
  }
}
