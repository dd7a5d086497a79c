package org.textspool.events;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the history keeps.
 *
 * @param keep zero turns it off, and null keeps it for ever
 * @param recipientsFor how long to note who got what for the sake of replies, where the history
 *     does not last that long; otherwise zero
 */
public record HistoryPolicy(@Nullable Duration keep, boolean withText, Duration recipientsFor) {
  public HistoryPolicy(@Nullable Duration keep, boolean withText) {
    this(keep, withText, Duration.ZERO);
  }

  public boolean isOff() {
    return keep != null && keep.isZero();
  }
}
