package org.textspool.app;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.textspool.events.EventLog;
import org.textspool.format.Numbers;
import org.textspool.message.Recipient;
import org.textspool.policy.OptOuts;
import org.textspool.search.Page;
import org.textspool.spool.OptOutChange;
import org.textspool.spool.OptOutLog;
import org.textspool.util.BadInputException;
import org.textspool.util.Processes;

/** What people do with textspool's own opt-out list. None of it needs the queue's lock. */
public final class OptOutService {
  private static final int LONGEST_REASON = 500;

  private final Supplier<Wiring> settings;

  /** A number on the list. {@code by} is the operator, or the gateway that told us. */
  public record OptOut(String number, Instant since, String source, String reason, String by) {
    static OptOut of(OptOutChange added) {
      return new OptOut(
          added.number().address(),
          added.time(),
          added.source().label(),
          added.reason(),
          added.by());
    }
  }

  /** A part of the list, newest first. */
  public record Found(int total, List<OptOut> optOuts) {}

  /** The number as the list had it. */
  public record Removed(String removed) {}

  OptOutService(Supplier<Wiring> settings) {
    this.settings = settings;
  }

  /** The query is a number in any spelling, or some of its digits; empty for all. */
  public Found list(String query, Page page) throws IOException, BadInputException {
    Wiring wiring = settings.get();
    OptOutLog.Found found =
        OptOutLog.of(wiring.layout())
            .find(matching(query.strip(), wiring.numbers()), page.offset(), page.limit());
    return new Found(found.total(), found.shown().stream().map(OptOut::of).toList());
  }

  public OptOut add(String number, String reason, String user)
      throws IOException, BadInputException {
    if (reason.length() > LONGEST_REASON) {
      throw new BadInputException(
          "the reason is over " + LONGEST_REASON + " characters: shorten it");
    }
    Wiring wiring = settings.get();
    Recipient recipient = wiring.numbers().parse(number.strip());
    try (EventLog events = eventsOf(wiring)) {
      return OptOut.of(optOuts(wiring, events).add(recipient, reason.strip(), user));
    }
  }

  public Removed remove(String number, String user) throws IOException, BadInputException {
    Wiring wiring = settings.get();
    Recipient recipient = listed(number.strip(), wiring);
    try (EventLog events = eventsOf(wiring)) {
      if (!optOuts(wiring, events).remove(recipient, user)) {
        throw new RefusedException(
            RefusedException.Rule.NO_SUCH_MESSAGE,
            recipient + " is not on textspool's own opt-out list");
      }
    }
    return new Removed(recipient.address());
  }

  /** Without the queue's store, so that a STOP is taken also while a group's database is away. */
  static EventLog eventsOf(Wiring wiring) {
    return new EventLog(
        wiring.layout().state("history"),
        wiring.history(),
        wiring.time().clock(),
        Processes.thisHost().replaceAll("[^\\w-]", "_"));
  }

  static OptOuts optOuts(Wiring wiring, EventLog events) {
    return new OptOuts(OptOutLog.of(wiring.layout()), events, wiring.time().clock());
  }

  /** An entry can always be named as the list shows it, whatever the settings for numbers are. */
  private static Recipient listed(String typed, Wiring wiring)
      throws IOException, BadInputException {
    if (typed.matches("\\+?[0-9]{2,17}")
        && OptOutLog.of(wiring.layout()).standing(new Recipient(typed)).inForce() != null) {
      return new Recipient(typed);
    }
    return wiring.numbers().parse(typed);
  }

  private static Predicate<String> matching(String query, Numbers numbers) {
    String written = query.replaceAll("[\\h().-]", "").replaceFirst("^0+(?=[0-9])", "");
    try {
      String whole = numbers.parse(query).address();
      return address -> address.equals(whole) || address.contains(written);
    } catch (BadInputException onlyPart) {
      return address -> address.contains(written);
    }
  }
}
