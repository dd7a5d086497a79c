package org.textspool.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageReader;
import org.textspool.format.Numbers;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.spool.Claims;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.store.MessageRow;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;

/** Reads the files of the messages that are shown, since the database has no texts. */
public record MessageFiles(
    QueueLayout layout, MessageReader reader, Charset charset, Numbers numbers) {

  /**
   * Empty if the file has gone.
   *
   * @param hasEvents whether the history knows the message
   */
  Optional<StoredMessage> read(MessageRow row, MessageState state, String reason, boolean hasEvents)
      throws IOException {
    FileName name = row.file().name();
    String fault = "";
    Message message = null;
    try {
      message = reader.read(name.original().toString(), content(row));
    } catch (NoSuchFileException gone) {
      return Optional.empty();
    } catch (BadInputException e) {
      fault = e.reason();
    } catch (IOException e) {
      fault = QueueFolder.cannotRead(e);
    }
    String team = row.facts().team();
    if (message != null && !team.isEmpty() && !team.equals(message.team())) {
      // Another team's producer has taken the name since the row was written.
      return Optional.empty();
    }
    return Optional.of(
        new StoredMessage(
            state,
            name,
            row.file().version(),
            row.file().queued(),
            hasEvents || hasLastingId(row) ? row.id() : null,
            row.id(),
            message,
            state == MessageState.WAITING ? fault : reason,
            row.past().attempts(),
            state == MessageState.SCHEDULED || state == MessageState.DEFERRED
                ? row.notBefore()
                : null));
  }

  /** Null for a sound message, and for a file that cannot be read. */
  public @Nullable RawContent rawContentOf(StoredMessage item) {
    return item.message() == null ? rawContentOf(item.state().place(), item.name()) : null;
  }

  private @Nullable RawContent rawContentOf(Place place, FileName name) {
    try {
      byte[] content = QueueFolder.read(name.in(place.in(layout)), MessageReader.MAX_BYTES);
      return RawContent.of(Decoding.file(content, charset, Decoding.SET_CHARSET), name);
    } catch (IOException | BadInputException e) {
      return null;
    }
  }

  /**
   * Of a file that has yet to be split, a part for each recipient whom the filter matches, and one
   * for all others. Empty if it matches none, and for any other file.
   */
  public List<byte[]> partsFor(Filter filter, FileName name, byte[] content) {
    RawContent raw = RawContent.of(new String(content, UTF_8), name);
    return reader.parts(
        name.original().toString(),
        content,
        to -> new RawContent(to, raw.ref(), "").matches(filter, numbers));
  }

  /** For a file that makes no message. */
  boolean matches(Filter filter, Place place, FileName name) {
    RawContent raw = rawContentOf(place, name);
    return raw != null
        && (raw.matches(filter, numbers)
            || !partsFor(filter, name, bytesOf(place, name)).isEmpty());
  }

  /** Empty if it cannot be read. */
  public byte[] bytesOf(Place place, FileName name) {
    try {
      return QueueFolder.read(name.in(place.in(layout)), MessageReader.MAX_BYTES);
    } catch (IOException e) {
      return new byte[0];
    }
  }

  /** A producer may have used the name again since the file was claimed, so claims come first. */
  private byte[] content(MessageRow row) throws IOException {
    Optional<Path> claimed = Claims.pathOf(layout, row.id(), row.file().name());
    Path arrived =
        row.file().name().in(requireNonNullElse(row.state().place(), Place.QUEUE).in(layout));
    return QueueFolder.read(
        claimed.orElse(Files.exists(arrived) ? arrived : row.file().in(layout)),
        MessageReader.MAX_BYTES);
  }

  /** The id of a file that nothing has dealt with may have been made up for this one look. */
  private static boolean hasLastingId(MessageRow row) {
    return row.past().wasTried()
        || (row.endedAt() != null && !row.reason().isEmpty())
        || row.file().name().embeddedId().filter(row.id()::equals).isPresent();
  }
}
