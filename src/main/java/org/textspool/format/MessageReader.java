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
  private final JsonFormat json;
  private final HeaderFormat headers;

  /**
   * @param charset for files that declare none
   * @param zone for times without an offset
   */
  public MessageReader(Numbers numbers, Charset charset, @Nullable ZoneId zone) {
    this.numbers = numbers;
    this.charset = charset;
    this.json = new JsonFormat(numbers, zone);
    this.headers = new HeaderFormat(charset);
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
    String lower = fileName.toLowerCase(Locale.ROOT);
    if (lower.endsWith(".json")) {
      return json.read(content);
    }
    if (lower.startsWith("out") && lower.endsWith(".smsbackup")) {
      return new GammuBackup(numbers).read(fileName, content);
    }
    Matcher gammu = GammuText.NAME.matcher(fileName);
    return gammu.matches()
        ? new GammuText(numbers, charset).read(gammu, content)
        : headers.read(content);
  }

  /** A message from values that a person typed, by the names of {@code enqueue}'s options. */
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
}
