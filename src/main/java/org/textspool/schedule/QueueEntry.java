package org.textspool.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.Priority;
import org.textspool.policy.Validation;
import org.textspool.routing.Gateway;
import org.textspool.routing.Traits;
import org.textspool.spool.FileVersion;

/**
 * A waiting file's place in line: only what ordering needs, so that very many fit in memory.
 *
 * @param profile null for a file that fails without a request
 * @param route the gateway to use, and then those that may step in; empty without a profile
 * @param parsed spares parsing the same bytes twice
 */
public record QueueEntry(
    FileName name,
    FileVersion version,
    @Nullable Profile profile,
    List<Gateway> route,
    Instant dueAt,
    Stage stage,
    RetryState retry,
    @Nullable Parsed parsed) {

  /** Queue order. */
  static final Comparator<QueueEntry> OLDEST_FIRST =
      (a, b) -> {
        int order = Long.compare(a.version.modifiedNanos(), b.version.modifiedNanos());
        order = order != 0 ? order : a.name.original().compareTo(b.name.original());
        return order != 0 ? order : a.name.compareTo(b.name);
      };

  static final Comparator<QueueEntry> SOONEST_FIRST =
      Comparator.comparing(QueueEntry::dueAt).thenComparing(OLDEST_FIRST);

  /** How far a message has come. */
  public enum Stage {
    NEW,
    /** To be tried again in this run, which therefore does not end. */
    RETRYING,
    DEFERRED,
    /** Its file is changing. It only keeps its recipient's later messages from overtaking. */
    UNSETTLED
  }

  /**
   * What ordering needs to know of a message.
   *
   * @param sendAt before this time it holds up nobody
   */
  public record Profile(
      Traits traits, Priority priority, int segments, Instant sendAt, @Nullable Instant deadline) {}

  /** What the file held when it got its place. */
  public record Parsed(ByteBuffer bytes, Validation.Sendable sendable) {}

  /** For a file that is dealt with at once and by no gateway: it fails, or is a duplicate. */
  static QueueEntry withoutRequest(FileName name, FileVersion version) {
    return new QueueEntry(
        name, version, null, List.of(), Instant.MIN, Stage.NEW, RetryState.NONE, null);
  }

  /** Whether there is no need to look into this version of the file again. */
  boolean describes(@Nullable FileVersion found) {
    return version.equals(found) && stage != Stage.UNSETTLED;
  }

  Priority priority() {
    return profile == null ? Priority.NORMAL : profile.priority();
  }

  Traits traits() {
    return requireNonNull(profile).traits();
  }

  boolean hasExpired(Instant now) {
    return profile != null && profile.deadline() != null && !now.isBefore(profile.deadline());
  }

  /** A message that expires before that moment is due at its expiry, to be failed. */
  QueueEntry notBefore(Instant moment) {
    Instant deadline = profile == null ? null : profile.deadline();
    return new QueueEntry(
        name,
        version,
        profile,
        route,
        deadline != null && deadline.isBefore(moment) ? deadline : moment,
        stage,
        retry,
        parsed);
  }

  /** A run does not stay for it, even if it was to be tried again. */
  QueueEntry keptBackUntil(Instant moment) {
    Stage next = stage == Stage.RETRYING ? Stage.DEFERRED : stage;
    return new QueueEntry(name, version, profile, route, dueAt, next, retry, null)
        .notBefore(moment);
  }

  QueueEntry after(Disposition.Retry next) {
    return new QueueEntry(
            next.name(),
            version,
            profile,
            next.route(),
            dueAt,
            next.state() == null ? Stage.DEFERRED : Stage.RETRYING,
            requireNonNullElse(next.state(), RetryState.NONE),
            null)
        .notBefore(next.dueAt());
  }

  QueueEntry unsettled() {
    return new QueueEntry(
        name, version, profile, route, Instant.MAX, Stage.UNSETTLED, RetryState.NONE, null);
  }

  QueueEntry withoutContent() {
    return parsed == null
        ? this
        : new QueueEntry(name, version, profile, route, dueAt, stage, retry, null);
  }
}
