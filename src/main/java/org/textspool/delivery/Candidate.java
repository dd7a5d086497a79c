package org.textspool.delivery;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.spool.FileVersion;

/** A waiting file's place in line: only what ordering needs, so that very many fit in memory. */
final class Candidate {
  /** Queue order. */
  static final Comparator<Candidate> OLDEST_FIRST =
      Comparator.<Candidate>comparingLong(candidate -> candidate.version.modifiedNanos())
          .thenComparing(candidate -> candidate.name.original())
          .thenComparing(candidate -> candidate.name);

  static final Comparator<Candidate> SOONEST_FIRST =
      Comparator.<Candidate, Instant>comparing(candidate -> candidate.dueAt)
          .thenComparing(OLDEST_FIRST);

  /** With the next, bounds the memory that remembered contents take. */
  static final int MOST_REMEMBERED = 20_000;

  private static final int LONGEST_REMEMBERED = 512;

  /** Where the backlog keeps it. */
  enum Place {
    READY,
    /** Due, but behind another message to the same recipient. */
    BLOCKED,
    PARKED,
    /** Parked for a moment, between two tries in this run. */
    SET_ASIDE,
    TAKEN
  }

  volatile FileName name;
  final FileVersion version;
  final Priority priority;
  final @Nullable String recipient;
  final int segments;
  final @Nullable Instant deadline;

  /** Null if it fails without a request. */
  @Nullable Gateway route;

  /** It may have reached its gateway already, so it must never go through another. */
  boolean pinned;

  /** It waits for its own send time, and until then holds up nobody. */
  boolean scheduled;

  boolean tried;
  Instant dueAt = Instant.MIN;
  volatile Place place = Place.PARKED;

  /** The last look through the directory that found it. */
  volatile long seenInPass;

  private @Nullable Progress progress;
  private @Nullable Reading reading;

  /** What the file held when it got its place, which spares parsing the same bytes twice. */
  private record Reading(ByteBuffer content, Message message) {}

  Candidate(FileName name, FileVersion version, Validation verdict) {
    this.name = name;
    this.version = version;
    if (verdict instanceof Validation.Sendable sendable) {
      priority = sendable.message().schedule().priority();
      recipient = sendable.message().to().address();
      segments = sendable.segments();
      deadline = sendable.deadline();
      route = sendable.route();
    } else {
      priority = Priority.NORMAL;
      recipient = null;
      segments = 0;
      deadline = null;
    }
  }

  /** A message that expires before that moment is due at its expiry, to be failed. */
  void notBefore(Instant moment) {
    dueAt = deadline != null && deadline.isBefore(moment) ? deadline : moment;
  }

  boolean hasExpired(Instant now) {
    return deadline != null && !now.isBefore(deadline);
  }

  void remember(byte[] content, Message message) {
    reading =
        content.length <= LONGEST_REMEMBERED
            ? new Reading(ByteBuffer.wrap(content), message)
            : null;
  }

  /** The message, if these are the bytes that it was read from. */
  @Nullable Message recall(byte[] content) {
    return reading != null && reading.content().equals(ByteBuffer.wrap(content))
        ? reading.message()
        : null;
  }

  void forgetContent() {
    reading = null;
  }

  Progress progress() {
    if (progress == null) {
      progress = new Progress();
    }
    return progress;
  }

  void forgetProgress() {
    progress = null;
  }
}
