package org.textspool.schedule;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.Teams;
import org.textspool.spool.DeadLetterFolder;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.ReasonFile;
import org.textspool.store.MessageRow;
import org.textspool.store.Past;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/**
 * A file that has just been read, as the row that it would have if it were new.
 *
 * @param message null if it makes no sense, or cannot be read
 * @param content null if it cannot be read
 */
record Found(MessageRow row, @Nullable Message message, @Nullable ByteBuffer content) {
  /** Null if the file has gone. */
  static @Nullable Found read(
      QueueLayout layout, MessageReader reader, Place place, FileName name, FileVersion version)
      throws IOException {
    byte[] content = null;
    Message message = null;
    String reason = "";
    String team = Teams.NONE;
    try {
      content = QueueFolder.read(name.in(place.in(layout)), MessageReader.MAX_BYTES);
      message = reader.read(name.original().toString(), content);
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      reason = QueueFolder.cannotRead(e);
    } catch (BadInputException e) {
      reason = e.reason();
      team = content == null ? team : MessageReader.teamIn(name.original().toString(), content);
    }
    MessageRow row =
        MessageRow.of(
            name.embeddedId().orElseGet(() -> newId()),
            new MessageRow.File(
                place,
                name,
                version,
                content == null ? "" : Sha256.hex(content),
                version.modifiedNanos()),
            message == null ? MessageRow.Facts.none(team) : MessageRow.Facts.of(message),
            MessageRow.Plan.UNREAD,
            reason);
    return new Found(
        place == Place.QUEUE ? row : shelved(row, new DeadLetterFolder(place.in(layout))),
        message,
        content == null ? null : ByteBuffer.wrap(content));
  }

  Found with(MessageRow.Plan plan) {
    return new Found(row.with(plan), message, null);
  }

  private static MessageRow shelved(MessageRow row, DeadLetterFolder folder) throws IOException {
    MessageRow.File file = row.file();
    MessageRow.State state = MessageRow.State.of(file.place());
    ReasonFile why = folder.reason(file.name()).orElse(null);
    if (why == null) {
      return row.becoming(state, "", file.queued());
    }
    String boundTo = why.boundTo();
    return row.named(why.id())
        .becoming(state, why.reason(), why.time())
        .with(Past.of(why.attempts(), boundTo == null || boundTo.isEmpty() ? null : boundTo))
        .with(
            new MessageRow.File(
                file.place(), file.name(), file.version(), why.sha256(), file.queuedAt()),
            row.facts());
  }

  /** A UUID of version 7. These follow one another, so the indexes of ids grow at one end. */
  private static String newId() {
    UUID random = UUID.randomUUID();
    long high =
        System.currentTimeMillis() << 16 | 0x7000 | (random.getMostSignificantBits() & 0xfff);
    return new UUID(high, random.getLeastSignificantBits()).toString();
  }
}
