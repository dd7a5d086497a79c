package org.textspool.search;

import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.textspool.format.MessageList;
import org.textspool.message.Message;
import org.textspool.policy.Planner;
import org.textspool.policy.Validation;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.util.BadInputException;

/** What runs would do with messages that are not queued yet, beside those that are. */
public final class Forecast {
  private static final int MOST_NAMED = 100;

  private final Map<TrialRun.Fate, Long> counts = new EnumMap<>(TrialRun.Fate.class);
  private final List<MessageList.BadRecipient> unsent = new ArrayList<>();
  private long nextStamp;

  /** Messages that can be gone through. */
  public interface Offer {
    void forEach(IOConsumer<Message> action) throws IOException, BadInputException;
  }

  /**
   * @param sendable those that go, now or later
   * @param limited those of them that a limit keeps back at first
   * @param unsendable those that fail or are held for another reason than an opt-out
   * @param unsent the first of those that do not go
   */
  public record Result(
      long sendable,
      long limited,
      long duplicate,
      long optedOut,
      long unsendable,
      List<MessageList.BadRecipient> unsent) {}

  private interface Step {
    void take(TrialRun trial) throws IOException, BadInputException;
  }

  private Forecast(Instant now) {
    nextStamp = ChronoUnit.NANOS.between(Instant.EPOCH, now);
  }

  /** Judges each message alone, by what has happened so far. It copies nothing, so it is quick. */
  public static Result ofEach(Search search, Planner planner, Offer offer)
      throws IOException, BadInputException {
    Instant now = search.clock().instant();
    Forecast forecast = new Forecast(now);
    return forecast.resultUnless(
        search
            .refresher()
            .store()
            .database()
            .read(
                tx ->
                    faultOf(
                        new TrialRun(tx, planner, now),
                        trial ->
                            forecast.plan(
                                trial, offer, row -> forecast.count(row, trial.review(row))))));
  }

  /** Plays them through together with the queue, as keys and limits need it. */
  public static Result ofAll(Search search, Planner planner, Offer offer)
      throws IOException, BadInputException {
    Instant now = search.clock().instant();
    Forecast forecast = new Forecast(now);
    return forecast.resultUnless(
        search
            .refresher()
            .rehearse(
                tx ->
                    faultOf(
                        new TrialRun(tx, planner, now),
                        trial -> {
                          forecast.plan(trial, offer, row -> new Messages(tx).addIfNew(row));
                          DryRun queued = new DryRun(trial, search.files());
                          trial.inTurn(
                              row -> {
                                if (row.file().version().equals(TrialRun.NO_FILE)) {
                                  forecast.count(row, trial.play(row));
                                } else {
                                  queued.add(row);
                                }
                              });
                        })));
  }

  /** A transaction lets no such exception through. */
  private static Optional<BadInputException> faultOf(TrialRun trial, Step step) throws IOException {
    try {
      step.take(trial);
      return Optional.empty();
    } catch (BadInputException e) {
      return Optional.of(e);
    }
  }

  private void plan(TrialRun trial, Offer offer, IOConsumer<MessageRow> sendable)
      throws IOException, BadInputException {
    offer.forEach(
        message -> {
          MessageRow row = TrialRun.rowFor(message, nextStamp++);
          Validation validation = trial.validate(message, row);
          if (validation instanceof Validation.Unsendable refused) {
            count(row, TrialRun.Verdict.refusal(refused.reason()));
          } else {
            sendable.accept(row.with(trial.planner().plan(validation)));
          }
        });
  }

  private void count(MessageRow row, TrialRun.Verdict verdict) {
    counts.merge(verdict.fate(), 1L, Long::sum);
    if (!verdict.fate().goes() && unsent.size() < MOST_NAMED) {
      unsent.add(
          new MessageList.BadRecipient(String.valueOf(row.facts().recipient()), verdict.reason()));
    }
  }

  private Result resultUnless(Optional<BadInputException> fault) throws BadInputException {
    if (fault.isPresent()) {
      throw fault.get();
    }
    return new Result(
        count(TrialRun.Fate.DUE) + count(TrialRun.Fate.LATER) + count(TrialRun.Fate.LIMITED),
        count(TrialRun.Fate.LIMITED),
        count(TrialRun.Fate.DUPLICATE),
        count(TrialRun.Fate.OPTED_OUT),
        count(TrialRun.Fate.REFUSED),
        unsent);
  }

  private long count(TrialRun.Fate fate) {
    return counts.getOrDefault(fate, 0L);
  }
}
