package org.textspool.search;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageReader;
import org.textspool.format.Numbers;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.TextFit;
import org.textspool.spool.Attempts;
import org.textspool.spool.FileVersion;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.StoredMessage;
import org.textspool.store.Row;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;

/** Reads the files of the messages that are shown, since the database has no texts. */
public record MessageFiles(
    QueueLayout layout, MessageReader reader, Charset charset, Numbers numbers) {

  /**
   * Empty if the file has gone.
   *
   * @param row has all columns of {@code message}, and {@code standing}
   */
  Optional<StoredMessage> read(Row row) throws SQLException, IOException {
    FileName name = new FileName(row.text("name"));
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
    MessageState state = MessageState.labelled(row.text("standing"));
    String reason = row.text("reason").isEmpty() ? fault : row.text("reason");
    return Optional.of(
        new StoredMessage(
            state,
            name,
            new FileVersion(row.number("size"), row.number("modified")),
            Instant.ofEpochSecond(0, row.number("queued_at")),
            hasLastingId(row, name) ? row.text("id") : null,
            message,
            state == MessageState.SCHEDULED || state == MessageState.SENDING ? "" : reason,
            new Attempts(
                row.count("requests"),
                row.count("charged"),
                row.count("in_doubt"),
                0,
                0,
                null,
                TextFit.NONE),
            switch (state) {
              case SCHEDULED -> row.timeOrNull("send_at");
              case DEFERRED -> row.timeOrNull("retry_at");
              default -> null;
            }));
  }

  /** Null for a sound message, and for a file that cannot be read. */
  public @Nullable RawContent rawContentOf(StoredMessage item) {
    return item.message() == null ? rawContentOf(item.state().label(), item.name()) : null;
  }

  @Nullable RawContent rawContentOf(String folder, FileName name) {
    try {
      byte[] content = QueueFolder.read(name.in(folder(folder)), MessageReader.MAX_BYTES);
      return RawContent.of(Decoding.file(content, charset, Decoding.SET_CHARSET), name);
    } catch (IOException | BadInputException e) {
      return null;
    }
  }

  /** A sender may move the file at any time, so it is looked for wherever it can have gone. */
  private byte[] content(Row row) throws SQLException, IOException {
    FileName name = new FileName(row.text("name"));
    if (row.textOrNull("node") == null) {
      return QueueFolder.read(name.in(folder(row.text("folder"))), MessageReader.MAX_BYTES);
    }
    Path claimed = name.in(layout.claimed().resolve(row.text("node")));
    return QueueFolder.read(claimed, MessageReader.MAX_BYTES);
  }

  private Path folder(String label) {
    return switch (label) {
      case "failed" -> layout.failed().folder();
      case "held" -> layout.held().folder();
      default -> layout.root();
    };
  }

  /**
   * The id of an untried file may have been made up for this one look. It is given all the same if
   * the file's name cannot be typed.
   */
  private static boolean hasLastingId(Row row, FileName name) throws SQLException {
    return !row.text("state").equals("waiting")
        || row.number("requests") > 0
        || row.flag("released")
        || name.embeddedId().filter(row.text("id")::equals).isPresent()
        || !FileName.typed(name.toString()).equals(name);
  }
}
