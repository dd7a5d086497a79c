package org.textspool.message;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a message may go.
 *
 * @param validity how long it is worth sending, counted from the moment it was queued
 */
public record Schedule(
    Priority priority,
    @Nullable Instant sendAt,
    @Nullable Instant expiresAt,
    @Nullable Duration validity) {
  public static final Schedule ANY_TIME = new Schedule(Priority.NORMAL, null, null, null);
}
