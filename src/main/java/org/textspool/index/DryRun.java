package org.textspool.index;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.pacing.Rate;
import org.textspool.policy.Validation;
import org.textspool.policy.Validator;
import org.textspool.routing.Gateway;
import org.textspool.spool.MessageState;
import org.textspool.spool.StoredMessage;
import org.textspool.transport.Submission;

/** What a run would do now, found without sending or changing anything. */
public final class DryRun {
  private static final int MOST_NAMED = 100;
  private static final int MOST_CHARACTERS = 20;

  private final Validator validator;
  private final Instant now;
  private final Map<Gateway, Long> loads = new HashMap<>();
  private final Map<Integer, Long> forcing = new HashMap<>();
  private final Map<Optional<String>, Long> senders = new HashMap<>();
  private final List<Problem> problems = new ArrayList<>();
  private long messages;
  private long segments;
  private long unicode;
  private long notDue;
  private long unsendable;
  private @Nullable String sample;

  /** A file that would not be sent. */
  public record Problem(String file, String reason) {}

  /**
   * A sender, and how many messages would bear it.
   *
   * @param from null where the gateway chooses
   */
  public record Sender(@Nullable String from, long messages) {}

  /** A character outside the GSM alphabet, and how many messages have it. */
  public record Costly(String character, String code, long messages) {}

  /**
   * @param ucs2 the messages that go as UCS-2
   * @param seconds how long the set rates allow at best; null if a gateway in use has none
   * @param sampleRequest a request, with its secrets masked
   */
  public record Result(
      boolean dryRun,
      long messages,
      long segments,
      long ucs2,
      List<Costly> forcingUcs2,
      List<Sender> senders,
      long notDue,
      long unsendable,
      List<Problem> problems,
      @Nullable Double seconds,
      @Nullable String sampleRequest) {}

  private DryRun(Validator validator, Instant now) {
    this.validator = validator;
    this.now = now;
  }

  public static Result of(QueueIndex index, Validator validator) throws IOException {
    DryRun dryRun = new DryRun(validator, index.clock().instant());
    index.forEach(MessageState.unsent(), dryRun::add);
    return dryRun.result();
  }

  private void add(StoredMessage item) {
    Message message = item.message();
    Validation validation =
        message == null
            ? new Validation.Unsendable(null, item.reason())
            : validator.validate(message, item.version().modified(), null, now);
    if (validation instanceof Validation.Unsendable refused) {
      if (unsendable++ < MOST_NAMED) {
        problems.add(new Problem(item.file(), refused.reason()));
      }
    } else if (validation instanceof Validation.Sendable sendable) {
      Instant opening =
          validator.rules().nextOpening(now, sendable.message().schedule().priority());
      if (opening.isAfter(now) || requireNonNullElse(item.dueAt(), now).isAfter(now)) {
        notDue++;
      } else {
        count(sendable, requireNonNullElse(item.id(), UUID.randomUUID().toString()));
      }
    }
  }

  private void count(Validation.Sendable sendable, String id) {
    Gateway gateway = sendable.route().get(0);
    messages++;
    segments += sendable.segments();
    loads.merge(gateway, (long) gateway.plan().cost(sendable.segments()), Long::sum);
    senders.merge(gateway.transport().sender(sendable.message()), 1L, Long::sum);
    int[] costly =
        sendable.message().text().codePoints().filter(c -> !Segments.isGsm(c)).distinct().toArray();
    unicode += costly.length > 0 ? 1 : 0;
    Arrays.stream(costly).forEach(character -> forcing.merge(character, 1L, Long::sum));
    if (sample == null) {
      Instant deadline = sendable.deadline();
      sample =
          gateway
              .transport()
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
    Duration time = time();
    return new Result(
        true,
        messages,
        segments,
        unicode,
        commonest,
        commonestSenders(),
        notDue,
        unsendable,
        problems,
        time == null ? null : time.toMillis() / 1000.0,
        sample);
  }

  private List<Sender> commonestSenders() {
    return senders.entrySet().stream()
        .map(sender -> new Sender(sender.getKey().orElse(null), sender.getValue()))
        .sorted(
            Comparator.comparingLong(Sender::messages)
                .reversed()
                .thenComparing(sender -> requireNonNullElse(sender.from(), "")))
        .limit(MOST_NAMED)
        .toList();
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
