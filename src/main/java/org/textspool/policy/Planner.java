package org.textspool.policy;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Teams;
import org.textspool.routing.Gateway;
import org.textspool.store.MessageColumns;
import org.textspool.store.MessageRow;
import org.textspool.util.Sha256;

/**
 * Gives a message its place among the others.
 *
 * @param settings a hash of all that a plan depends on, so that a run can tell which rows are stale
 */
public record Planner(Validator validator, SendGuard guard, long settings) {
  /** The reading is whatever decides how a file's bytes become a message. */
  public static Planner of(Validator validator, boolean ordered, String reading) {
    Limits limits = validator.rules().limits();
    QuietHours quiet = validator.rules().quietHours();
    List<Object> all =
        Arrays.asList(
            reading,
            ordered,
            validator.fitting(),
            limits,
            validator.rules().lifetime(),
            quiet != null && quiet.isByRecipient() ? quiet.describe() : null,
            validator.gateways().all().stream()
                .map(Gateway::plan)
                .map(plan -> Arrays.asList(plan.name(), plan.prefixes(), plan.fallback()))
                .toList());
    return new Planner(
        validator, new SendGuard(limits, ordered), Sha256.firstLong(all.toString()) | 1);
  }

  public MessageRow.Plan plan(Validation validation) {
    if (!(validation instanceof Validation.Sendable sendable)) {
      return new MessageRow.Plan(settings, List.of(), 0, null, null, null, 0);
    }
    Message message = sendable.message();
    String to = message.to().key();
    Long text =
        guard.limits().repeatWindow() == null || message.options().alertKey() != null
            ? null
            : Sha256.firstLong(
                Teams.own(message.team(), "repeat-window\n" + to + "\n" + message.text()));

    List<String> route = new ArrayList<>(2);
    sendable.route().forEach(gateway -> route.add(gateway.plan().name()));
    Instant deadline = sendable.deadline();
    return new MessageRow.Plan(
        settings,
        route,
        sendable.segments(),
        // Rounded up, so that a message has expired by the time that its row says so.
        deadline == null ? null : deadline.plusNanos(999_999).truncatedTo(ChronoUnit.MILLIS),
        text,
        lineOf(message, text),
        guard.ordered() ? 0 : MessageColumns.rankOf(message.schedule().priority()));
  }

  /**
   * Unless the queue is ordered, high priority has lines of its own, and waits for nothing else. So
   * has each team, whose alerts therefore never share a digest with another's.
   */
  private @Nullable Long lineOf(Message message, @Nullable Long text) {
    boolean apart = !guard.ordered() && message.schedule().priority() == Priority.HIGH;
    String to = Teams.own(message.team(), message.to().key() + (apart ? "\nhigh" : ""));
    if (guard.ordered() || guard.limits().recipientRate() != null) {
      return Sha256.firstLong(to);
    }
    String alert = message.options().alertKey();
    // Copies of a text wait while one is in flight, so that they are still there if it fails.
    return alert == null ? text : (Long) Sha256.firstLong(to + "\nalert\n" + alert);
  }

  /** For the message as its file has it, in the light of what the row has been through. */
  public MessageRow.Plan plan(Message written, MessageRow row, Instant now) {
    return plan(validator.validate(written, row.file().queued(), row.past(), now));
  }
}
