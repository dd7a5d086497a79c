package org.textspool.delivery;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.textspool.format.MessageReader;
import org.textspool.message.Schedule;
import org.textspool.spool.FileName;
import org.textspool.spool.Inbox;
import org.textspool.spool.Journal;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.Stamp;

/** Reads a settled file, without claiming it, to find its place in line. */
record Inspector(Inbox inbox, Screening screening, Journal journal) {
  /** Empty if the file cannot be read, and then {@code unreadable} is told why. */
  Optional<Candidate> inspect(FileName name, Stamp stamp, Instant now, Consumer<String> unreadable)
      throws IOException {
    byte[] content;
    try {
      content = inbox.read(name, MessageReader.MAX_BYTES);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      unreadable.accept(Inbox.cannotRead(e));
      return Optional.empty();
    }
    Verdict verdict = screening.judge(name, stamp, content, now);
    Candidate candidate = new Candidate(name, stamp, verdict);
    if (verdict instanceof Verdict.Sendable sendable) {
      candidate.remember(content, sendable.message());
      schedule(candidate, sendable.message().schedule(), now);
    }
    return Optional.of(candidate);
  }

  private void schedule(Candidate candidate, Schedule schedule, Instant now) throws IOException {
    Instant due = Objects.requireNonNullElse(schedule.sendAt(), Instant.MIN);
    candidate.scheduled = due.isAfter(now);
    JournalEntry earlier = journal.waiting(candidate.name, candidate.stamp).orElse(null);
    if (earlier != null) {
      candidate.tried = true;
      Instant retryAt = earlier.dueAt();
      due = retryAt != null && retryAt.isAfter(due) ? retryAt : due;
      if (earlier.attempts().inDoubt() > 0) {
        candidate.pinned = true;
        Route used = screening.routes().named(earlier.last().gateway());
        candidate.route = used == null ? candidate.route : used;
      }
    }
    Instant opening = screening.rules().nextOpening(now, candidate.priority);
    candidate.notBefore(opening.isAfter(now) && opening.isAfter(due) ? opening : due);
  }
}
