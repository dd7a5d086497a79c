package org.textspool.policy;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the messages before it, and the opt-out list, mean for one that is otherwise fit to send.
 */
public sealed interface Clearance {
  Clearance GO = new Go();

  /** Nothing stands in its way. */
  record Go() implements Clearance {}

  /** Another message of its line is to go first. */
  record Behind() implements Clearance {}

  /**
   * A limit keeps it back.
   *
   * @param left set if the limit keeps back every message that has more segments
   */
  record Wait(String limit, Instant until, @Nullable Left left) implements Clearance {}

  /** What remains of a team's segments, or without a team of the whole queue's. */
  record Left(String team, long segments) {}

  /** It is to be removed. */
  record Duplicate(String reason, boolean spendsKey) implements Clearance {}

  /** It fails, or is held for a person. */
  record Refused(String reason, boolean held) implements Clearance {}
}
