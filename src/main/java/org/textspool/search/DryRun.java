package org.textspool.search;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageList;
import org.textspool.format.MessageReader;
import org.textspool.message.Message;
import org.textspool.pacing.Rate;
import org.textspool.policy.Validation;
import org.textspool.policy.Validator;
import org.textspool.routing.Gateway;
import org.textspool.spool.QueueFolder;
import org.textspool.store.Database;
import org.textspool.store.OptOutTable;
import org.textspool.store.Past;
import org.textspool.transport.Submission;
import org.textspool.util.BadInputException;

/** What runs would do with the queue, found without sending or changing anything. */
public final class DryRun {
  private static final int MOST_NAMED = 100;

  private final Validator validator;
  private final Database database;
  private final Instant now;
  private final Map<Gateway, Long> loads = new HashMap<>();
  private final TextCosts costs = new TextCosts();
  private final Map<Optional<String>, Long> senders = new HashMap<>();
  private final List<Problem> problems = new ArrayList<>();
  private long messages;
  private long segments;
  private long notDueSegments;
  private @Nullable Instant firstDue;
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

  /**
   * @param messages those that are due now, whose {@code segments} these are
   * @param ucs2 the messages that go as UCS-2, now or later
   * @param firstDue when the first of those that are not due will be
   * @param seconds how long the set rates allow at best; null if a gateway in use has none
   * @param sampleRequest a request, with its secrets masked
   */
  public record Result(
      boolean dryRun,
      long messages,
      long segments,
      long ucs2,
      List<TextCosts.Costly> forcingUcs2,
      TextCosts.Fitting fitting,
      List<Sender> senders,
      long notDue,
      long notDueSegments,
      @Nullable Instant firstDue,
      long unsendable,
      List<Problem> problems,
      @Nullable Double seconds,
      @Nullable String sampleRequest) {}

  private DryRun(Validator validator, Database database, Instant now) {
    this.database = database;
    this.validator = validator;
    this.now = now;
  }

  public static Result of(Search search, Validator validator) throws IOException {
    DryRun dryRun = new DryRun(validator, search.history().database(), search.clock().instant());
    search.forEach(MessageState.unsent(), item -> dryRun.add(item, search.files().layout().root()));
    return dryRun.result();
  }

  private void add(StoredMessage item, Path queue) throws IOException {
    MessageList list = read(item, queue);
    if (list == null) {
      problem(item, item.reason());
      return;
    }
    for (Message message : list.messages()) {
      add(item, message);
    }
    list.bad().forEach(bad -> problem(item, bad.reason()));
  }

  /** A file that is yet to be split holds no single message. Null if it holds none at all. */
  private @Nullable MessageList read(StoredMessage item, Path queue) {
    if (item.message() != null) {
      return new MessageList(List.of(item.message()), List.of(), false);
    }
    try {
      return validator
          .reader()
          .readAll(item.file(), new QueueFolder(queue).read(item.name(), MessageReader.MAX_BYTES));
    } catch (IOException | BadInputException e) {
      return null;
    }
  }

  private void add(StoredMessage item, Message message) throws IOException {
    Instant wanted =
        Stream.of(now, item.dueAt(), message.schedule().sendAt())
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    Instant due = validator.rules().nextOpening(wanted, message.schedule().priority());
    Validation validation =
        validator.validate(message, item.queuedAt(), Past.of(item.attempts(), null), due);
    if (validation instanceof Validation.Unsendable refused) {
      problem(item, refused.reason());
    } else if (database.read(tx -> new OptOutTable(tx).isInForce(message.to().address()))) {
      problem(item, Validator.OPTED_OUT);
    } else if (validation instanceof Validation.Sendable sendable) {
      count(sendable, due, requireNonNullElse(item.id(), UUID.randomUUID().toString()));
    }
  }

  private void problem(StoredMessage item, String reason) {
    if (unsendable++ < MOST_NAMED) {
      problems.add(new Problem(item.file(), reason));
    }
  }

  private void count(Validation.Sendable sendable, Instant due, String id) {
    Gateway gateway = sendable.route().get(0);
    if (due.isAfter(now)) {
      notDue++;
      notDueSegments += sendable.segments();
      firstDue = firstDue == null || due.isBefore(firstDue) ? due : firstDue;
    } else {
      messages++;
      segments += sendable.segments();
      loads.merge(gateway, (long) gateway.plan().cost(sendable.segments()), Long::sum);
    }
    costs.add(sendable.message());
    senders.merge(gateway.transport().sender(sendable.message()), 1L, Long::sum);
    if (sample == null) {
      Instant deadline = sendable.deadline();
      sample =
          gateway
              .transport()
              .preview(
                  new Submission(
                      id,
                      sendable.message(),
                      deadline == null ? null : Duration.between(due, deadline)));
    }
  }

  private Result result() {
    problems.sort(Comparator.comparing(Problem::file));
    Duration time = time();
    return new Result(
        true,
        messages,
        segments,
        costs.unicode(),
        costs.commonest(),
        costs.fitting(),
        commonestSenders(),
        notDue,
        notDueSegments,
        firstDue,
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
