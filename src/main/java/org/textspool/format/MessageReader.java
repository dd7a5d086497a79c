package org.textspool.format;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.util.BadInputException;

/** Reads a message file in the format that its name selects. Safe for all workers at once. */
public final class MessageReader {
  public static final int MAX_BYTES = 64 * 1024;

  private final Numbers numbers;
  private final Charset charset;
  private final boolean ignoreFrom;
  private final JsonFormat json;

  public MessageReader(Numbers numbers, Charset charset, @Nullable ZoneId zone) {
    this(numbers, charset, zone, false);
  }

  /**
   * @param charset for files that declare none
   * @param zone for times without an offset
   * @param ignoreFrom to read every file as if it named no sender
   */
  public MessageReader(
      Numbers numbers, Charset charset, @Nullable ZoneId zone, boolean ignoreFrom) {
    this.numbers = numbers;
    this.charset = charset;
    this.ignoreFrom = ignoreFrom;
    this.json = new JsonFormat(numbers, zone, ignoreFrom);
  }

  public Message read(String fileName, byte[] content) throws BadInputException {
    if (content.length > MAX_BYTES) {
      throw new BadInputException(
          "the file is over the limit of " + MAX_BYTES / 1024 + " KiB: put one message in a file");
    }
    if (content.length == 0) {
      throw new BadInputException(
          "the file is empty: write it under a dot-name, and rename it when it is whole");
    }
    if (isJson(fileName)) {
      return json.read(content);
    }
    String lower = fileName.toLowerCase(Locale.ROOT);
    if (lower.startsWith("out") && lower.endsWith(".smsbackup")) {
      return new GammuBackup(numbers).read(fileName, content);
    }
    Matcher gammu = GammuText.NAME.matcher(fileName);
    return gammu.matches()
        ? new GammuText(numbers, charset).read(gammu, content)
        : new HeaderFormat(numbers, charset, ignoreFrom).read(content);
  }

  /** Whether the file's writer may have more to write, as far as the content shows. */
  public Completeness isWhole(String fileName, byte[] content) {
    if (!isJson(fileName)) {
      return content.length == 0 ? Completeness.CUT_SHORT : Completeness.UNKNOWN;
    }
    return content.length <= MAX_BYTES && JsonPrefix.endsEarly(content)
        ? Completeness.CUT_SHORT
        : Completeness.WHOLE;
  }

  /**
   * A message from values that a person typed, by the names of {@code enqueue}'s options. Its
   * sender is always kept: whether to use it is for the run that reads the file.
   */
  public Message compose(Map<String, String> values) throws BadInputException {
    Fields fields = new Fields();
    for (Map.Entry<String, String> value : values.entrySet()) {
      fields.put(value.getKey().replace("-", ""), value.getKey(), value.getValue());
    }
    return json.message(fields);
  }

  public Numbers numbers() {
    return numbers;
  }

  private static boolean isJson(String fileName) {
    return fileName.toLowerCase(Locale.ROOT).endsWith(".json");
  }
}
