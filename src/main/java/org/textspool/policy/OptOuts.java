package org.textspool.policy;

import static java.util.Objects.requireNonNull;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.textspool.events.EventLog;
import org.textspool.message.Recipient;
import org.textspool.spool.OptOutChange;
import org.textspool.spool.OptOutChange.Kind;
import org.textspool.spool.OptOutChange.Source;
import org.textspool.spool.OptOutLog;
import org.textspool.spool.OptOutLog.Standing;
import org.textspool.util.JsonText;
import org.textspool.util.Printable;

/**
 * Who may change textspool's own opt-out list, and how. Keywords count in the order in which they
 * were sent, whatever the order of the gateway's calls, and an operator's entry outlasts them all.
 * Whenever a number joins or leaves the list, hooks are told.
 */
public record OptOuts(OptOutLog log, EventLog events, Clock clock) {
  private static final int LONGEST_REJECTION = 200;

  /**
   * What a recipient asked for in a reply.
   *
   * @param word the keyword as the settings have it, so that no stranger's text is on the list
   * @param sentAt by the gateway's clock
   */
  public record Request(
      Recipient number, String word, Instant sentAt, String gateway, String reply) {}

  /** Gives the entry in force, which is the earlier one if an operator has added it before. */
  public OptOutChange add(Recipient number, String reason, String user) throws IOException {
    OptOutChange change = byOperator(number, Kind.ADDED, reason, user);
    Standing before = apply(change, standing -> isOperators(standing) ? null : Kind.ADDED);
    return isOperators(before) ? requireNonNull(before.inForce()) : change;
  }

  /** False if the number was not on the list. */
  public boolean remove(Recipient number, String user) throws IOException {
    OptOutChange change = byOperator(number, Kind.REMOVED, "", user);
    return apply(change, standing -> standing.inForce() == null ? null : Kind.REMOVED).inForce()
        != null;
  }

  public void stop(Request request) throws IOException {
    optOut(byRecipient(request, Source.STOP));
  }

  /**
   * @param ordinary whether the word is also an everyday answer, and so means nothing from a number
   *     that is not on the list
   */
  public void start(Request request, boolean ordinary) throws IOException {
    OptOutChange change = byRecipient(request, Source.START);
    apply(
        change,
        standing -> {
          if (isOvertaken(change, standing) || isOperators(standing)) {
            return null;
          }
          if (standing.inForce() == null) {
            return ordinary ? null : Kind.NOTED;
          }
          return Kind.REMOVED;
        });
  }

  /**
   * A gateway has refused a message because its recipient unsubscribed there.
   *
   * @param askedAt when the request left, since a START may have come while it was under way
   */
  public void unsubscribed(Recipient number, String gateway, String reason, Instant askedAt)
      throws IOException {
    String why = Printable.line(reason, LONGEST_REJECTION);
    optOut(
        new OptOutChange(number, Kind.ADDED, now(), Source.GATEWAY, why, gateway, askedAt, null));
  }

  private void optOut(OptOutChange change) throws IOException {
    apply(
        change,
        standing -> {
          if (isOvertaken(change, standing)) {
            return null;
          }
          return standing.inForce() == null ? Kind.ADDED : Kind.NOTED;
        });
  }

  /** The rule gives the kind of line to write, or null for none. */
  private Standing apply(OptOutChange asked, Function<Standing, @Nullable Kind> rule)
      throws IOException {
    Function<Standing, Optional<OptOutChange>> line =
        standing ->
            Optional.ofNullable(rule.apply(standing)).map(kind -> as(kind, asked, standing));
    Standing before = log.change(asked.number(), line);
    OptOutChange made = line.apply(before).orElse(null);
    if (made != null && made.kind() == (before.inForce() == null ? Kind.ADDED : Kind.REMOVED)) {
      tell(made);
    } else if (before.latest() != null && isRepeat(asked, before) && isUntold(before.latest())) {
      tell(before.latest());
    }
    return before;
  }

  /** A crash can come between a reply's change and its event. */
  private boolean isUntold(OptOutChange change) throws IOException {
    if (change.kind() == Kind.NOTED) {
      return false;
    }
    String member = "\"reply\":\"" + change.reply() + "\"";
    List<JsonObject> told = new ArrayList<>();
    events.readAll(
        LocalDate.ofInstant(change.time(), ZoneOffset.UTC),
        line -> line.contains(member),
        told::add);
    return told.isEmpty();
  }

  private void tell(OptOutChange change) throws IOException {
    events.appendForHooks(
        change.kind() == Kind.ADDED ? "opted-out" : "opted-in",
        json -> {
          // As in every other event, "to" names the recipient, whose events hooks keep in order.
          json.write("number", change.number().address())
              .write("to", change.number().address())
              .write("source", change.source().label())
              .write("reason", change.reason())
              .write("by", change.by());
          JsonText.optional(json, "reply", change.reply());
        });
  }

  /** Each line carries the latest stated time on, so only the last one need be read. */
  private static OptOutChange as(Kind kind, OptOutChange asked, Standing standing) {
    return new OptOutChange(
        asked.number(),
        kind,
        asked.time(),
        asked.source(),
        asked.reason(),
        asked.by(),
        Collections.max(List.of(asked.statedAt(), statedAt(standing))),
        asked.reply());
  }

  /** Most gateways give whole seconds, and within one the order of arrival decides. */
  private static boolean isOvertaken(OptOutChange change, Standing standing) {
    return isRepeat(change, standing)
        || change.statedAt().getEpochSecond() < statedAt(standing).getEpochSecond();
  }

  private static boolean isRepeat(OptOutChange change, Standing standing) {
    OptOutChange latest = standing.latest();
    return latest != null && change.reply() != null && change.reply().equals(latest.reply());
  }

  private static Instant statedAt(Standing standing) {
    return standing.latest() == null ? Instant.EPOCH : standing.latest().statedAt();
  }

  private static boolean isOperators(Standing standing) {
    return standing.inForce() != null && standing.inForce().source() == Source.OPERATOR;
  }

  private OptOutChange byOperator(Recipient number, Kind kind, String reason, String user) {
    return new OptOutChange(
        number, kind, now(), Source.OPERATOR, reason, user, Instant.EPOCH, null);
  }

  private OptOutChange byRecipient(Request request, Source source) {
    return new OptOutChange(
        request.number(),
        source == Source.STOP ? Kind.ADDED : Kind.REMOVED,
        now(),
        source,
        "replied " + request.word(),
        request.gateway(),
        request.sentAt(),
        request.reply());
  }

  private Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MILLIS);
  }
}
