package org.textspool.search;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageList;
import org.textspool.format.MessageReader;
import org.textspool.message.Message;
import org.textspool.pacing.Rate;
import org.textspool.policy.Planner;
import org.textspool.policy.Validation;
import org.textspool.routing.Gateway;
import org.textspool.spool.QueueFolder;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.transport.Submission;
import org.textspool.util.BadInputException;

/** What runs would do with the queue, found without sending or changing anything. */
public final class DryRun {
  private static final int MOST_NAMED = 100;

  private final TrialRun trial;
  private final MessageFiles files;
  private final Map<Gateway, Long> loads = new HashMap<>();
  private final TextCosts costs = new TextCosts();
  private final Map<Optional<String>, Long> senders = new HashMap<>();
  private final List<Problem> problems = new ArrayList<>();
  private long messages;
  private long segments;
  private long notDueSegments;
  private @Nullable Instant firstDue;
  private long notDue;
  private long limited;
  private long duplicate;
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
   * @param limited those of {@code notDue} that a limit keeps back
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
      long limited,
      long duplicate,
      long unsendable,
      List<Problem> problems,
      @Nullable Double seconds,
      @Nullable String sampleRequest) {}

  DryRun(TrialRun trial, MessageFiles files) {
    this.trial = trial;
    this.files = files;
  }

  public static Result of(Search search, Planner planner) throws IOException {
    return search
        .refresher()
        .rehearse(
            tx -> {
              DryRun dryRun =
                  new DryRun(new TrialRun(tx, planner, search.clock().instant()), search.files());
              dryRun.trial.inTurn(dryRun::add);
              return dryRun.result();
            });
  }

  void add(MessageRow row) throws IOException {
    StoredMessage item = files.read(row, MessageState.WAITING, "", false).orElse(null);
    if (item == null) {
      return;
    }
    if (item.message() != null) {
      add(item, item.message(), row);
      return;
    }
    MessageList list = parts(item);
    if (list == null) {
      problem(item, item.reason());
      return;
    }
    for (Message message : list.messages()) {
      MessageRow part = TrialRun.rowFor(message, row.file().queuedAt());
      new Messages(trial.tx()).addIfNew(part);
      add(item, message, part);
    }
    list.bad().forEach(bad -> problem(item, bad.reason()));
  }

  /** A file that is yet to be split holds no single message. Null if it holds none at all. */
  private @Nullable MessageList parts(StoredMessage item) {
    try {
      return files
          .reader()
          .readAll(
              item.file(),
              new QueueFolder(files.layout().root()).read(item.name(), MessageReader.MAX_BYTES));
    } catch (IOException | BadInputException e) {
      return null;
    }
  }

  private void add(StoredMessage item, Message message, MessageRow row) throws IOException {
    Validation validation = trial.validate(message, row);
    if (validation instanceof Validation.Unsendable refused) {
      new Messages(trial.tx()).delete(row);
      problem(item, refused.reason());
    } else if (validation instanceof Validation.Sendable sendable) {
      TrialRun.Verdict verdict = trial.play(row.with(trial.planner().plan(sendable)));
      if (verdict.fate().goes()) {
        count(sendable, verdict, row.id());
      } else if (verdict.fate() == TrialRun.Fate.DUPLICATE) {
        duplicate++;
      } else {
        problem(item, verdict.reason());
      }
    }
  }

  private void problem(StoredMessage item, String reason) {
    if (unsendable++ < MOST_NAMED) {
      problems.add(new Problem(item.file(), reason));
    }
  }

  private void count(Validation.Sendable sendable, TrialRun.Verdict verdict, String id) {
    Instant due = verdict.time();
    Gateway gateway = sendable.route().get(0);
    if (verdict.fate() != TrialRun.Fate.DUE) {
      limited += verdict.fate() == TrialRun.Fate.LIMITED ? 1 : 0;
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
        limited,
        duplicate,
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
