package org.textspool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.LongLongHashMap;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.textspool.format.CsvTable;
import org.textspool.format.MessageReader;
import org.textspool.format.RowFilter;
import org.textspool.format.RowTemplate;
import org.textspool.message.Message;
import org.textspool.message.Teams;
import org.textspool.spool.Enqueuer;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/**
 * A CSV file or a workbook, and the options that make messages of its rows.
 *
 * @param where the conditions that a row must meet
 * @param campaign null for a plain import, whose rows need no recipient or key of their own
 * @param refusal why a message cannot be sent, which makes its row a bad one
 */
public record CsvFile(
    Path file,
    CsvTable.Layout layout,
    MessageReader reader,
    Map<String, String> options,
    List<String> where,
    boolean skipRepeats,
    @Nullable CampaignSheet campaign,
    Function<Message, Optional<String>> refusal) {
  public static final int MOST_ROWS = 1_000_000;

  /** Is told of each row in turn. */
  interface Rows {
    /** The number counts the messages, from 0. */
    void good(int number, Message message, byte[] content) throws IOException;

    default void bad(long line, String reason) {}

    /** Unless repeats are skipped, the row is then good as well. */
    default void repeated(long line, long firstLine) {}

    default void leftOut() {}

    /** The row that was just good is one that its workbook does not show. */
    default void hidden() {}
  }

  /** Whether each message has a key, so that one which was queued before is not sent again. */
  public boolean hasKeys() {
    return !options.getOrDefault("dedup-key", "").isBlank();
  }

  /**
   * For a plain import, returns a hash of who gets which text, under which key. It leaves out times
   * and the file's form, so an old export is known again under another name or with another send
   * time.
   */
  String read(Rows rows) throws IOException, BadInputException {
    MessageDigest all = Sha256.newDigest();
    LongLongHashMap firstLines = new LongLongHashMap();

    try (CsvTable table = CsvTable.open(file, layout)) {
      RowTemplate template = new RowTemplate(table, options);
      RowFilter filter = new RowFilter(table, where);
      long count = 0;
      int messages = 0;
      for (CsvTable.Row row = table.next(); row != null; row = table.next()) {
        if (++count > MOST_ROWS) {
          throw new BadInputException("there are over " + MOST_ROWS + " rows: split the file");
        }
        try {
          // First, since a filter would look at the wrong cell of a row that has slipped.
          template.checkWidth(row);
          if (!filter.keeps(row)) {
            rows.leftOut();
            continue;
          }
          Map<String, String> members = template.fill(row);

          Message message = reader.compose(members);
          byte[] content = Enqueuer.contentOf(message);
          if ((campaign != null && campaign.isCopy(members, message, content, row.line()))
              || isSkipped(message, row.line(), firstLines, rows)) {
            continue;
          }
          // A refused row counts in the numbers and the hash, so that no setting makes an old
          // import new.
          int number = messages++;
          Optional<String> refused = refusal.apply(message);
          if (refused.isPresent()) {
            rows.bad(row.line(), refused.get());
          } else {
            rows.good(number, message, content);
          }
          if (row.hidden() && refused.isEmpty()) {
            rows.hidden();
          }
          if (campaign == null) {
            all.update(whoGetsWhat(message).getBytes(UTF_8));
          }
        } catch (BadInputException e) {
          rows.bad(row.line(), e.reason());
        }
      }
    }
    return HexFormat.of().formatHex(all.digest());
  }

  private String whoGetsWhat(Message message) {
    return Teams.own(message.team(), message.to() + "\0" + message.text() + "\0")
        + (hasKeys() ? message.dedupKey() + "\0" : "");
  }

  private boolean isSkipped(Message message, long line, LongLongHashMap firstLines, Rows rows) {
    // The same words for another day are worth a warning, but must not be skipped.
    long likeness =
        Sha256.firstLong(
            message.to().key()
                + "\0"
                + message.text()
                + "\0"
                + (skipRepeats ? message.schedule().sendAt() : ""));
    boolean repeated = !firstLines.putIfAbsent(likeness, line);
    if (repeated) {
      rows.repeated(line, firstLines.get(likeness));
    }
    return repeated && skipRepeats;
  }
}
