package org.textspool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOConsumer;
import org.textspool.message.Message;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/**
 * A checked sheet, read as the rows of a campaign.
 *
 * @param zone in which a time such as {@code tomorrow 09:00} is read
 */
public record CampaignSheet(CsvFile csv, CsvCheck check, String zone) {
  private static final List<String> TIME_OPTIONS = List.of("send-at", "expires-at", "expires-in");

  /** A day by a word, or a time of day alone. */
  private static final Pattern RELATIVE =
      Pattern.compile(
          "(?i)(now|yesterday|today|tomorrow).*|\\d\\d?(:|\\.\\d\\d(?!\\.)|\\h?[ap]\\.?m).*");

  private static final Pattern TIMES = Pattern.compile("\"(sendAt|expiresAt)\":\"[^\"]*\"");

  /**
   * @param version a plain hash of all that its message says
   */
  @SuppressWarnings("ArrayRecordComponent") // It only carries the bytes, and is never compared.
  public record Row(int number, Message message, byte[] content, long version) {}

  /** Keeps a sheet from having two rows that a campaign could not tell apart. */
  static final class Twins {
    private final LongLongHashMap lines = new LongLongHashMap();
    private final LongHashSet contents = new LongHashSet();

    /** Whether an earlier row says the very same. Fails if one differs only in what it says. */
    boolean isCopy(Message message, byte[] content, long line) throws BadInputException {
      long identity = identityOf(message);
      long says = Sha256.firstLong(new String(content, UTF_8));
      if (lines.putIfAbsent(identity, line)) {
        contents.add(says);
        return false;
      } else if (contents.contains(says)) {
        return true;
      }
      throw new BadInputException(
          "line %d has the same %s: give each row a --dedup-key of its own, such as '{booking}'"
              .formatted(
                  lines.get(identity),
                  message.dedupKey() == null ? "recipient" : "recipient and key"));
    }
  }

  /** A corrected number is another row, since its owner has not had the message. */
  static long identityOf(Message message) {
    return Sha256.firstLong(
        message.to().key() + "\n" + Objects.requireNonNullElse(message.dedupKey(), ""));
  }

  /** Fails at the end if the file is no longer the one that was checked. */
  public void read(IOConsumer<Row> action) throws IOException, BadInputException {
    CsvFile.Rows rows =
        new CsvFile.Rows() {
          private String relative = "";

          @Override
          public void typed(Map<String, String> members) {
            List<String> times =
                TIME_OPTIONS.stream().map(name -> members.getOrDefault(name, "").strip()).toList();
            relative = times.stream().anyMatch(RELATIVE.asMatchPredicate()) ? times.toString() : "";
          }

          @Override
          public void good(int number, Message message, byte[] content) throws IOException {
            action.accept(new Row(number, message, content, versionOf(content, relative)));
          }
        };
    if (!csv.read(rows).equals(check.identity())) {
      throw new BadInputException("the file changed while it was read: try again when it is whole");
    }
  }

  /** A row is not changed by the passing of time, or each replacement would put it off anew. */
  private long versionOf(byte[] content, String relative) {
    String says = new String(content, UTF_8);
    return Sha256.firstLong(
        relative.isEmpty() ? says : TIMES.matcher(says).replaceAll("") + relative + zone);
  }
}
