package org.textspool.message;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * When a message may go.
 *
 * @param validity how long it is worth sending, counted from the moment it was queued
 * @param zone where the recipient is, for quiet hours; null to go by the number
 */
public record Schedule(
    Priority priority,
    @Nullable Instant sendAt,
    @Nullable Instant expiresAt,
    @Nullable Duration validity,
    @Nullable ZoneId zone) {
  public static final Schedule ANY_TIME = new Schedule(Priority.NORMAL, null, null, null);

  public Schedule(
      Priority priority,
      @Nullable Instant sendAt,
      @Nullable Instant expiresAt,
      @Nullable Duration validity) {
    this(priority, sendAt, expiresAt, validity, null);
  }
}
