package org.textspool.format;

import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Teams;
import org.textspool.util.BadInputException;

/** Reads a message file in the format that its name selects. Safe for all workers at once. */
public final class MessageReader {
  public static final int MAX_BYTES = 64 * 1024;

  private static final int MOST_NAMED = 3;

  private final Numbers numbers;
  private final Charset charset;
  private final boolean ignoreFrom;
  private final Composer composer;

  /**
   * @param charset for files that declare none
   * @param ignoreFrom to read every file as if it named no sender
   */
  MessageReader(Composer composer, Charset charset, boolean ignoreFrom) {
    this.numbers = composer.recipients().numbers();
    this.charset = charset;
    this.ignoreFrom = ignoreFrom;
    this.composer = composer;
  }

  /**
   * A reader for what is typed or posted at this moment, where {@code tomorrow} has a meaning.
   *
   * @param order null to refuse a date whose day and month could be swapped
   */
  public MessageReader typedAt(Instant now, TypedTime.@Nullable DateOrder order) {
    TypedTime times = new TypedTime(composer.times().zone(), order, now);
    return new MessageReader(
        new Composer(composer.recipients(), times, composer.team()), charset, ignoreFrom);
  }

  /** A reader whose JSON and typed messages belong to this team, whichever they name. */
  public MessageReader forTeam(String team) {
    return new MessageReader(
        new Composer(composer.recipients(), composer.times(), team), charset, ignoreFrom);
  }

  /** The team of a file that makes no message, as far as it tells, so that the team hears of it. */
  public static String teamIn(String fileName, byte[] content) {
    try {
      return isJson(fileName) ? JsonMembers.teamIn(content) : Teams.NONE;
    } catch (BadInputException unreadable) {
      return Teams.NONE;
    }
  }

  /** Refuses a file that has yet to be split, so that it can never go to just one of its people. */
  public Message read(String fileName, byte[] content) throws BadInputException {
    MessageList list = readAll(fileName, content);
    if (list.needsSplitting()) {
      throw new BadInputException(describeUnsplit(list));
    }
    return list.messages().get(0);
  }

  /** As {@link #read}, but for any number of recipients. */
  public MessageList readAll(String fileName, byte[] content) throws BadInputException {
    if (content.length > MAX_BYTES) {
      throw new BadInputException(
          "the file is over the limit of " + MAX_BYTES / 1024 + " KiB: put one message in a file");
    }
    if (content.length == 0) {
      throw new BadInputException(
          "the file is empty: write it under a dot-name, and rename it when it is whole");
    }
    if (isJson(fileName)) {
      return composer.all(JsonMembers.of(content, ignoreFrom));
    }
    String lower = fileName.toLowerCase(Locale.ROOT);
    if (lower.startsWith("out") && lower.endsWith(".smsbackup")) {
      return MessageList.of(new GammuBackup(numbers).read(fileName, content));
    }
    Matcher gammu = GammuText.NAME.matcher(fileName);
    return MessageList.of(
        gammu.matches()
            ? new GammuText(numbers, charset).read(gammu, content)
            : new HeaderFormat(numbers, charset, ignoreFrom).read(content));
  }

  /**
   * A file for each recipient, a bad one too, so that it can fail alone. Empty for a file that
   * needs no splitting or makes no sense.
   */
  public List<byte[]> parts(String fileName, byte[] content) {
    return parts(fileName, content, to -> true);
  }

  /** As above, but those who fail the test, as they are typed, share one file. Empty if all do. */
  public List<byte[]> parts(String fileName, byte[] content, Predicate<String> apart) {
    try {
      MessageList list = readAll(fileName, content);
      List<byte[]> parts = new ArrayList<>();
      List<String> others = new ArrayList<>();
      for (String to : list.needsSplitting() ? list.typed() : List.<String>of()) {
        if (apart.test(to)) {
          parts.add(JsonFormat.readdressed(content, List.of(to)));
        } else {
          others.add(to);
        }
      }
      if (!parts.isEmpty() && !others.isEmpty()) {
        parts.add(JsonFormat.readdressed(content, others));
      }
      return parts;
    } catch (BadInputException e) {
      return List.of();
    }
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
   * A message to one number from values that a person typed, by the names of {@code enqueue}'s
   * options. Its sender is always kept: whether to use it is for the run that reads the file.
   */
  public Message compose(Map<String, String> values) throws BadInputException {
    return composer.one(Members.typed(values, List.of()));
  }

  /** As {@link #compose}, for these numbers and lists in place of the values' {@code to}. */
  public MessageList composeAll(Map<String, String> values, List<String> to)
      throws BadInputException {
    Map<String, String> addressed = new HashMap<>(values);
    addressed.put("to", String.join(", ", to));
    return composer.all(Members.typed(addressed, to));
  }

  public Numbers numbers() {
    return numbers;
  }

  private static String describeUnsplit(MessageList list) {
    return "it is for %d recipient%s (%s%s), and a run will split it"
        .formatted(
            list.size(),
            list.size() == 1 ? "" : "s",
            list.messages().stream()
                .limit(MOST_NAMED)
                .map(message -> message.to().address())
                .collect(Collectors.joining(", ")),
            list.size() > Math.min(MOST_NAMED, list.messages().size()) ? ", ..." : "");
  }

  private static boolean isJson(String fileName) {
    return fileName.toLowerCase(Locale.ROOT).endsWith(".json");
  }
}
