package org.textspool.events;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the history keeps.
 *
 * @param keep zero turns it off, and null keeps it for ever
 */
public record HistoryPolicy(@Nullable Duration keep, boolean withText) {
  public boolean isOff() {
    return keep != null && keep.isZero();
  }
}
