package org.textspool.search;

import java.util.List;
import org.textspool.util.BadInputException;

/**
 * A part of a long list.
 *
 * @param reversed whether files come newest first, as events always do
 */
public record Page(int offset, int limit, boolean reversed) {
  public static final Page ALL = first(Integer.MAX_VALUE);

  public static Page first(int limit) {
    return new Page(0, limit, false);
  }

  public static Page of(int offset, int limit) throws BadInputException {
    if (offset < 0) {
      throw new BadInputException("offset must be 0 or more");
    }
    return new Page(offset, limit, false);
  }

  /** The place after its last. */
  public long end() {
    return (long) offset + limit;
  }

  String sql() {
    return " LIMIT " + limit + " OFFSET " + offset;
  }

  /** Whether there are no others than these, which spares counting. */
  boolean isAll(List<?> shown) {
    return offset == 0 && shown.size() < limit;
  }
}
