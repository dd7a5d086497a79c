package org.textspool.schedule;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Completeness;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.policy.Clearance;
import org.textspool.policy.Validation;
import org.textspool.policy.Validator;
import org.textspool.routing.Traits;
import org.textspool.spool.Copy;
import org.textspool.spool.FileVersion;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.Spool;

/** Finds a file's place in line from its content and its past, without claiming it. */
record Inspector(Validator validator, Spool spool) {
  private static final int LONGEST_KEPT = 512;

  QueueEntry inspect(FileName name, FileVersion version, byte[] content, Instant now)
      throws IOException {
    JournalEntry past = spool.entryOf(name, version).orElse(null);
    if (!(validator.validate(name, version, content, past, now)
        instanceof Validation.Sendable sendable)) {
      return QueueEntry.withoutRequest(name, version);
    }
    Message message = sendable.message();
    String id = past == null ? name.embeddedId().orElse(null) : past.id();
    Copy copy = new Copy(id, name, name.in(spool.layout().root()), version, message);
    if (!validator.guard().look(copy.writtenAs(content, validator.reader())).equals(Clearance.GO)) {
      return QueueEntry.withoutRequest(name, version);
    }
    Priority priority = message.schedule().priority();
    Instant sendAt = requireNonNullElse(message.schedule().sendAt(), Instant.MIN);
    Traits traits =
        new Traits(
            name.original(),
            version.modifiedNanos(),
            message.to().address(),
            message.text().hashCode(),
            message.from());
    Instant opening = validator.rules().nextOpening(now, priority);
    Instant due =
        latest(
            latest(sendAt, past == null ? null : past.notBefore()),
            opening.isAfter(now) ? opening : null);
    return new QueueEntry(
            name,
            version,
            new QueueEntry.Profile(
                traits, priority, sendable.segments(), sendAt, sendable.deadline()),
            sendable.route(),
            due,
            past == null || past.isOnlyKeptBack()
                ? QueueEntry.Stage.NEW
                : QueueEntry.Stage.DEFERRED,
            RetryState.NONE,
            past == null && content.length <= LONGEST_KEPT
                ? new QueueEntry.Parsed(ByteBuffer.wrap(content), sendable)
                : null)
        .notBefore(due);
  }

  /** Empty unless the file is for several recipients. */
  List<byte[]> parts(FileName name, byte[] content) {
    return validator.reader().parts(name.original().toString(), content);
  }

  /** JSON that made a message is whole, which spares parsing it again. */
  Completeness completeness(FileName name, byte[] content, boolean sendable) {
    String file = name.original().toString();
    return sendable && file.endsWith(".json")
        ? Completeness.WHOLE
        : validator.reader().isWhole(file, content);
  }

  private static Instant latest(Instant one, @Nullable Instant other) {
    return other != null && other.isAfter(one) ? other : one;
  }
}
