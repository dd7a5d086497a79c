package org.textspool.delivery;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Schedule;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Journal;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.QueueFolder;

/** Reads a settled file, without claiming it, to find its place in line. */
record Inspector(QueueFolder inbox, Validator screening, Journal journal) {
  /** Empty if the file cannot be read, and then {@code unreadable} is told why. */
  Optional<Candidate> inspect(
      FileName name, FileVersion version, Instant now, Consumer<String> unreadable)
      throws IOException {
    byte[] content;
    try {
      content = inbox.read(name, MessageReader.MAX_BYTES);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      unreadable.accept(QueueFolder.cannotRead(e));
      return Optional.empty();
    }
    Validation verdict = screening.judge(name, version, content, now);
    Candidate candidate = new Candidate(name, version, verdict);
    if (verdict instanceof Validation.Sendable sendable) {
      candidate.remember(content, sendable.message());
      schedule(candidate, sendable.message().schedule(), now);
    }
    return Optional.of(candidate);
  }

  private void schedule(Candidate candidate, Schedule schedule, Instant now) throws IOException {
    Instant due = Objects.requireNonNullElse(schedule.sendAt(), Instant.MIN);
    candidate.scheduled = due.isAfter(now);
    JournalEntry earlier = journal.waiting(candidate.name, candidate.version).orElse(null);
    if (earlier != null) {
      candidate.tried = true;
      Instant retryAt = earlier.dueAt();
      due = retryAt != null && retryAt.isAfter(due) ? retryAt : due;
      if (earlier.attempts().inDoubt() > 0) {
        candidate.pinned = true;
        Gateway used = screening.routes().named(earlier.last().gateway());
        candidate.route = used == null ? candidate.route : used;
      }
    }
    Instant opening = screening.rules().nextOpening(now, candidate.priority);
    candidate.notBefore(opening.isAfter(now) && opening.isAfter(due) ? opening : due);
  }
}
