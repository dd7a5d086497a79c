package org.textspool.format;

import static java.util.Objects.requireNonNullElse;
import static org.textspool.util.BadInputException.quoted;

import jakarta.json.JsonObject;
import jakarta.json.stream.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BOMInputStream;
import org.textspool.message.OptOut;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

/**
 * Reads opt-outs from what {@code opt-out list} prints, from the {@code opt-outs.jsonl} of earlier
 * releases, or from a plain list of numbers.
 */
public final class OptOutFile {
  private static final int AT_ONCE = 500;
  private static final int START = 200;
  private static final Pattern DOCUMENT = Pattern.compile("\\s*(\\[|\\{\\s*\"(optOuts|total)\")");
  private static final Pattern TABLE_ROW =
      Pattern.compile("(\\S+)\\s+(\\d{4}-\\S+)\\s+([a-z]+)(?:\\s+(.+?))?(?:(?:\t| {2,})(.*))?");
  private static final Pattern CELL_END = Pattern.compile("[,;\t|]");
  private static final Pattern QUOTES = Pattern.compile("^[\\h=\"']+|[\"']\\h*$");
  private static final Pattern DIGIT = Pattern.compile("\\p{Nd}");
  private static final Pattern ADDRESS = Pattern.compile("\\+[0-9]{2,17}|[0-9]{2,8}");

  private final IOSupplier<InputStream> file;
  private final Numbers numbers;
  private final OptOut plain;

  /** For each number that a log of changes takes off the list, the last line that does. */
  private final Map<String, Long> removals = new HashMap<>();

  private final List<OptOut> piece = new ArrayList<>();
  private IOConsumer<List<OptOut>> taker = some -> {};
  private long line;
  private long entries;

  /**
   * @param file opened twice
   * @param plain gives what an entry does not say of itself
   */
  public OptOutFile(IOSupplier<InputStream> file, Numbers numbers, OptOut plain) {
    this.file = file;
    this.numbers = numbers;
    this.plain = plain;
  }

  public static String checkedReason(String reason) throws BadInputException {
    if (reason.length() > OptOut.LONGEST_REASON) {
      throw new BadInputException(
          "the reason is over " + OptOut.LONGEST_REASON + " characters: shorten it");
    }
    return reason.strip();
  }

  /** Checks every line, and only then passes on the entries, piece by piece. Gives their count. */
  public long read(IOConsumer<List<OptOut>> reader) throws IOException, BadInputException {
    try {
      readOnce();
    } catch (BadInputException e) {
      throw new BadInputException("nothing was imported: line " + line + ": " + e.reason());
    } catch (RuntimeException e) {
      // The parser has no one exception for broken, overlong and too deep.
      throw new BadInputException(
          "nothing was imported: the JSON is damaged or cut off at line "
              + line
              + " or just after");
    }
    if (line == 0) {
      throw new BadInputException("the file is empty, as after an export that failed");
    }
    taker = reader;
    readOnce();
    return entries;
  }

  private void readOnce() throws IOException, BadInputException {
    line = 0;
    entries = 0;
    try (BOMInputStream bytes =
            BOMInputStream.builder()
                .setInputStream(file.get())
                .setByteOrderMarks(
                    ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        BufferedReader text =
            new BufferedReader(
                new InputStreamReader(
                    bytes, requireNonNullElse(bytes.getBOMCharsetName(), "UTF-8")))) {
      CharBuffer start = CharBuffer.allocate(START);
      text.mark(START);
      boolean document = text.read(start) > 0 && DOCUMENT.matcher(start.flip()).lookingAt();
      text.reset();
      if (document) {
        readDocument(text);
      } else {
        for (String next = text.readLine(); next != null; next = text.readLine()) {
          line++;
          readLine(next.replace("\uFEFF", "").strip());
        }
      }
    }
    passOn();
  }

  private void readDocument(Reader text) throws IOException, BadInputException {
    long total = 0;
    try (JsonParser json = JsonText.parser(text)) {
      for (json.next(); json.hasNext(); ) {
        JsonParser.Event next = json.next();
        line = json.getLocation().getLineNumber();
        switch (next) {
          case START_OBJECT -> take(json.getObject());
          case VALUE_STRING -> takeNumber(json.getString());
          case KEY_NAME -> total = json.getString().equals("total") ? totalIn(json) : total;
          case START_ARRAY, END_ARRAY, END_OBJECT -> {}
          default -> throw new BadInputException("write a number as a string, with its plus");
        }
      }
    }
    if (total > entries) {
      throw new BadInputException(
          "the file has only %d of %d entries: list them with --all".formatted(entries, total));
    }
  }

  private static long totalIn(JsonParser json) {
    return json.next() == JsonParser.Event.VALUE_NUMBER ? json.getLong() : 0;
  }

  private void readLine(String text) throws IOException, BadInputException {
    Matcher row = TABLE_ROW.matcher(text);
    if (text.indexOf('\0') >= 0) {
      throw new BadInputException(
          "the file holds zero bytes, as workbooks do: save it as text in UTF-8");
    } else if (text.startsWith("{")) {
      take(
          JsonText.parse(text)
              .orElseThrow(
                  () -> new BadInputException("the JSON is damaged: mend or delete the line")));
    } else if (row.matches()) {
      String by = requireNonNullElse(row.group(4), "-");
      take(
          row.group(1),
          row.group(2),
          row.group(3),
          requireNonNullElse(row.group(5), ""),
          by.equals("-") ? "" : by);
    } else {
      String content = text.split("#", 2)[0];
      List<String> cells = CELL_END.splitAsStream(content).filter(DIGIT.asPredicate()).toList();
      // A line without a digit is a heading, but only above the numbers.
      if (!cells.isEmpty() || (entries > 0 && content.codePoints().anyMatch(Character::isLetter))) {
        takeNumber(QUOTES.matcher(cells.size() == 1 ? cells.get(0) : content).replaceAll(""));
      }
    }
  }

  private void take(JsonObject json) throws IOException, BadInputException {
    String number = json.getString("number", "");
    String change = json.getString("change", "added");
    if (number.isEmpty() || !Set.of("added", "removed", "noted").contains(change)) {
      throw new BadInputException(
          "this is no entry of an opt-out list, with its number as a string");
    } else if (change.equals("removed")) {
      removals.merge(number, line, Math::max);
    } else if (change.equals("added") && line >= removals.getOrDefault(number, 0L)) {
      take(
          json.containsKey("source") ? number : numbers.parse(number).address(),
          json.getString("since", json.getString("time", plain.since().toString())),
          json.getString("source", plain.source()),
          json.getString("reason", plain.reason()),
          json.getString("by", plain.by()));
    }
  }

  /** A number that textspool wrote counts as it stands, whatever the settings for numbers are. */
  private void take(String number, String since, String source, String reason, String by)
      throws IOException, BadInputException {
    if (!Set.of(OptOut.STOP, OptOut.GATEWAY, OptOut.OPERATOR).contains(source)) {
      throw new BadInputException(
          "the source " + quoted(source) + " is not stop, gateway or operator");
    }
    String address = ADDRESS.matcher(number).matches() ? number : numbers.parse(number).address();
    try {
      add(
          new OptOut(
              address, OffsetDateTime.parse(since).toInstant(), source, checkedReason(reason), by));
    } catch (DateTimeException e) {
      throw new BadInputException(quoted(since) + " is not a time such as 2027-01-15T08:00:00Z");
    }
  }

  private void takeNumber(String typed) throws IOException, BadInputException {
    add(
        new OptOut(
            numbers.parse(typed.strip()).address(),
            plain.since(),
            plain.source(),
            plain.reason(),
            plain.by()));
  }

  private void add(OptOut entry) throws IOException {
    entries++;
    piece.add(entry);
    if (piece.size() == AT_ONCE) {
      passOn();
    }
  }

  private void passOn() throws IOException {
    taker.accept(List.copyOf(piece));
    piece.clear();
  }
}
