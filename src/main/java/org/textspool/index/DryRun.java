package org.textspool.index;

import static java.util.Objects.requireNonNullElse;

import jakarta.json.stream.JsonGenerator;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.textspool.delivery.Gateway;
import org.textspool.delivery.Validation;
import org.textspool.delivery.Validator;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.pacing.Rate;
import org.textspool.spool.MessageState;
import org.textspool.spool.StoredMessage;
import org.textspool.transport.Submission;
import org.textspool.util.JsonText;

/** What a run would do now, found without sending or changing anything. */
public final class DryRun {
  private static final int MOST_NAMED = 100;
  private static final int MOST_CHARACTERS = 20;

  private final Validator screening;
  private final Instant now;
  private final Map<Gateway, Long> loads = new HashMap<>();
  private final Map<Integer, Long> forcing = new HashMap<>();
  private final List<Problem> problems = new ArrayList<>();
  private long messages;
  private long segments;
  private long unicode;
  private long notDue;
  private long unsendable;
  private @Nullable String sample;

  /** A file that would not be sent. */
  public record Problem(String file, String reason) {}

  /** A character outside the GSM alphabet, and how many messages have it. */
  public record Costly(String character, String code, long messages) {}

  /**
   * @param unicode the messages that go as UCS-2
   * @param time how long the set rates allow at best; null if a gateway in use has none
   * @param sample a request, with its secrets masked
   */
  public record Result(
      long messages,
      long segments,
      long unicode,
      List<Costly> forcing,
      long notDue,
      long unsendable,
      List<Problem> problems,
      @Nullable Duration time,
      @Nullable String sample) {
    public void writeTo(JsonGenerator json) {
      json.write("dryRun", true)
          .write("messages", messages)
          .write("segments", segments)
          .write("ucs2", unicode)
          .write("notDue", notDue)
          .write("unsendable", unsendable);
      if (time != null) {
        json.write("seconds", time.toMillis() / 1000.0);
      }
      json.writeStartArray("forcingUcs2");
      forcing.forEach(
          costly ->
              json.writeStartObject()
                  .write("character", costly.character())
                  .write("code", costly.code())
                  .write("messages", costly.messages())
                  .writeEnd());
      json.writeEnd().writeStartArray("problems");
      problems.forEach(
          problem ->
              json.writeStartObject()
                  .write("file", problem.file())
                  .write("reason", problem.reason())
                  .writeEnd());
      json.writeEnd();
      JsonText.optional(json, "sampleRequest", sample);
    }
  }

  private DryRun(Validator screening, Instant now) {
    this.screening = screening;
    this.now = now;
  }

  public static Result of(QueueIndex survey, Validator screening) throws IOException {
    DryRun forecast = new DryRun(screening, survey.clock().instant());
    survey.forEach(
        EnumSet.of(
            MessageState.WAITING,
            MessageState.SCHEDULED,
            MessageState.DEFERRED,
            MessageState.SENDING),
        forecast::add);
    return forecast.result();
  }

  private void add(StoredMessage item) {
    Message message = item.message();
    Validation verdict =
        message == null
            ? new Validation.Unsendable(null, item.reason())
            : screening.judge(message, item.version().modified(), now);
    if (verdict instanceof Validation.Unsendable refused) {
      if (unsendable++ < MOST_NAMED) {
        problems.add(new Problem(item.file(), refused.reason()));
      }
    } else if (verdict instanceof Validation.Sendable sendable) {
      Instant opening =
          screening.rules().nextOpening(now, sendable.message().schedule().priority());
      if (opening.isAfter(now) || requireNonNullElse(item.dueAt(), now).isAfter(now)) {
        notDue++;
      } else {
        count(sendable, requireNonNullElse(item.id(), UUID.randomUUID().toString()));
      }
    }
  }

  private void count(Validation.Sendable sendable, String id) {
    Gateway route = sendable.route();
    messages++;
    segments += sendable.segments();
    loads.merge(route, (long) route.plan().cost(sendable.segments()), Long::sum);
    int[] costly =
        sendable.message().text().codePoints().filter(c -> !Segments.isGsm(c)).distinct().toArray();
    unicode += costly.length > 0 ? 1 : 0;
    Arrays.stream(costly).forEach(character -> forcing.merge(character, 1L, Long::sum));
    if (sample == null) {
      Instant deadline = sendable.deadline();
      sample =
          route
              .gateway()
              .preview(
                  new Submission(
                      id,
                      sendable.message(),
                      deadline == null ? null : Duration.between(now, deadline)));
    }
  }

  private Result result() {
    List<Costly> commonest =
        forcing.entrySet().stream()
            .sorted(
                Map.Entry.<Integer, Long>comparingByValue()
                    .reversed()
                    .thenComparing(Map.Entry.comparingByKey()))
            .limit(MOST_CHARACTERS)
            .map(
                found ->
                    new Costly(
                        Character.toString(found.getKey()),
                        "U+%04X".formatted(found.getKey()),
                        found.getValue()))
            .toList();
    problems.sort(Comparator.comparing(Problem::file));
    return new Result(
        messages, segments, unicode, commonest, notDue, unsendable, problems, time(), sample);
  }

  private @Nullable Duration time() {
    Duration longest = null;
    for (Map.Entry<Gateway, Long> load : loads.entrySet()) {
      Rate rate = load.getKey().plan().rate();
      if (rate == null) {
        return null;
      }
      Duration time = rate.timeFor(load.getValue());
      longest = longest == null || time.compareTo(longest) > 0 ? time : longest;
    }
    return longest;
  }
}
