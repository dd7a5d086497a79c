package org.textspool.delivery;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.delivery.Candidate.Place;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.spool.Attempts;
import org.textspool.spool.Claim;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Fingerprint;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.Stores;
import org.textspool.util.Disk;
import org.textspool.util.Time;

/** Claims the file of a turn and reads it. Only what is read after the claim counts. */
record Intake(Stores stores, Validator screening, Bookkeeper books, Tally tally, Time time) {
  private static final Duration RETRY_UNMOVABLE = Duration.ofMinutes(5);

  /**
   * A parcel, or else where the file waits.
   *
   * @param next null if the file is gone, or has changed and must be looked at again
   */
  record Result(@Nullable Parcel parcel, @Nullable Place next) {
    static final Result NOTHING = new Result(null, null);
  }

  Result open(Turn turn) throws IOException {
    screening.rules().refresh();
    Candidate candidate = turn.candidate();
    JournalEntry earlier = stores.journal().waiting(candidate.name, candidate.version).orElse(null);
    String knownId = earlier == null ? unusedIdIn(candidate.name) : earlier.id();
    Claim claim;
    try {
      claim = stores.claims().claim(candidate.name, knownId).orElse(null);
    } catch (IOException e) {
      stores.claims().checkWritable();
      return leaveWaiting(
          candidate,
          "user %s cannot move it (%s): clear the folder's sticky bit or the file's lock"
              .formatted(System.getProperty("user.name"), Disk.cause(e)));
    }
    if (claim == null) {
      return Result.NOTHING;
    }
    // Another node of a group may have tried the file between the look and the claim.
    JournalEntry latest = stores.journal().waiting(candidate.name, candidate.version).orElse(null);
    if (!Objects.equals(earlier, latest)) {
      books.putBack(claim, latest);
      return Result.NOTHING;
    }
    Result result = read(turn, claim, earlier);
    if (result.parcel() == null) {
      books.putBack(claim, stores.journal().find(claim.id()).orElse(null));
    }
    return result;
  }

  private Result read(Turn turn, Claim claim, @Nullable JournalEntry earlier) throws IOException {
    Candidate candidate = turn.candidate();
    byte[] bytes;
    try {
      if (FileVersion.of(claim.path()).filter(candidate.version::equals).isEmpty()) {
        stores.journal().forget(claim.id());
        return Result.NOTHING;
      }
      bytes = QueueFolder.read(claim.path(), MessageReader.MAX_BYTES);
    } catch (IOException e) {
      return leaveWaiting(candidate, QueueFolder.cannotRead(e));
    }
    Fingerprint content = Fingerprint.of(candidate.version, bytes);
    if (earlier != null && !earlier.content().equals(content)) {
      // An id must never go out with two different texts.
      stores.journal().forget(earlier.id());
      return Result.NOTHING;
    }
    Instant now = time.now();
    Message known = candidate.recall(bytes);
    Validation verdict =
        known == null
            ? screening.judge(candidate.name, candidate.version, bytes, now)
            : screening.judge(known, candidate.version.modified(), now);
    if (verdict instanceof Validation.Sendable sendable) {
      Gateway route = turn.route();
      if (route == null || (earlier != null && isTooEarly(earlier, candidate, now))) {
        return Result.NOTHING;
      }
      if (!route.equals(sendable.route())) {
        Optional<String> refusal = route.gateway().refusal(sendable.message());
        if (refusal.isPresent() && !candidate.pinned) {
          // What the fallback cannot carry waits for its own gateway.
          candidate.pinned = true;
          return new Result(null, Place.READY);
        } else if (refusal.isPresent()) {
          verdict = new Validation.Unsendable(sendable.message(), refusal.get());
        }
      }
    }
    Attempts attempts = earlier == null ? Attempts.NONE : earlier.attempts();
    return new Result(new Parcel(turn, claim, content, verdict, attempts), null);
  }

  /** The file was tried since it got its place in line, so that place is out of date. */
  private static boolean isTooEarly(JournalEntry earlier, Candidate candidate, Instant now) {
    Instant due = earlier.dueAt();
    return (due != null && due.isAfter(now))
        || (earlier.attempts().inDoubt() > 0 && !candidate.pinned);
  }

  private @Nullable String unusedIdIn(FileName name) throws IOException {
    String id = name.embeddedId().orElse(null);
    return id == null || stores.journal().find(id).isPresent() ? null : id;
  }

  private Result leaveWaiting(Candidate candidate, String reason) {
    tally.leftWaiting(candidate.name, reason);
    candidate.dueAt = time.now().plus(RETRY_UNMOVABLE);
    return new Result(null, Place.PARKED);
  }
}
