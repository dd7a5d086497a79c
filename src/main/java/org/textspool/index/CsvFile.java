package org.textspool.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.format.CsvTable;
import org.textspool.format.MessageReader;
import org.textspool.format.RowTemplate;
import org.textspool.message.Message;
import org.textspool.spool.Enqueuer;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/**
 * A CSV file, and the options that make messages of its rows.
 *
 * @param toColumn null to go by the usual names
 */
public record CsvFile(
    Path file,
    Charset charset,
    @Nullable String toColumn,
    MessageReader reader,
    Map<String, String> options) {
  public static final int MOST_ROWS = 1_000_000;

  /** Is told of each row in turn. */
  interface Rows {
    void good(long line, Message message, byte[] content) throws IOException;

    default void bad(long line, String reason) {}
  }

  /**
   * Returns a hash of who gets which text. It leaves out times and the file's form, so an old
   * export is known again under another name or with another send time.
   */
  String read(Rows rows) throws IOException, BadInputException {
    MessageDigest all = Sha256.newDigest();
    try (CsvTable table = CsvTable.open(file, charset, toColumn)) {
      RowTemplate template = new RowTemplate(table, reader, options);
      long count = 0;
      for (CsvTable.Row row = table.next(); row != null; row = table.next()) {
        if (++count > MOST_ROWS) {
          throw new BadInputException("there are over " + MOST_ROWS + " rows: split the file");
        }
        try {
          Message message = template.fill(row);
          rows.good(row.line(), message, Enqueuer.contentOf(message));
          all.update(identity(message));
        } catch (BadInputException e) {
          rows.bad(row.line(), e.reason());
        }
      }
    }
    return HexFormat.of().formatHex(all.digest());
  }

  static byte[] identity(Message message) {
    return (message.to() + "\0" + message.text() + "\0").getBytes(UTF_8);
  }
}
