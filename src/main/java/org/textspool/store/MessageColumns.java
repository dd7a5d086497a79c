package org.textspool.store;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.message.Attempts;
import org.textspool.message.FileName;
import org.textspool.message.InDoubtPolicy;
import org.textspool.message.Priority;
import org.textspool.message.ReceiptTerms;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;

/** How a {@link MessageRow} lies in its table. */
public final class MessageColumns {
  /** As {@code due}, for a message that no time will make ready. */
  static final long NEVER = Long.MAX_VALUE;

  private static final List<String> NAMES =
      List.of(
          ("state revision node reason ended_at folder name file size modified sha256 queued_at"
                  + " recipient ref priority send_at zone key_hash text_hash sender alert team"
                  + " plan route segments deadline repeat_hash line line_rank due")
              .split(" "));
  private static final List<String> OF_THE_PAST =
      List.of(
          ("requests charged in_doubt unanswered deferrals trouble_since transliterated cut_to"
                  + " retry_at deferred_by bound_to released confirmed"
                  + " result left_at execution gateway gateway_id policy receipt_asked doubt_wait")
              .split(" "));

  /** Takes {@link #values} and the id. */
  static final String INSERT =
      "INSERT INTO message (%s, id) VALUES (%s?) ON CONFLICT DO NOTHING"
          .formatted(String.join(", ", NAMES), "?, ".repeat(NAMES.size()));

  /** Takes {@link #values}, {@link #addPast}, and the id. */
  static final String UPDATE =
      "UPDATE message SET %s = ?, %s = ?, kept_by = NULL, kept_until = NULL WHERE id = ?"
          .formatted(String.join(" = ?, ", NAMES), String.join(" = ?, ", OF_THE_PAST));

  private static final List<Priority> PRIORITIES = List.of(Priority.values());

  private MessageColumns() {}

  public static int rankOf(Priority priority) {
    return PRIORITIES.indexOf(priority);
  }

  /** For a query that selects all columns of {@code message}. */
  public static MessageRow read(Row row) throws SQLException {
    String route = row.text("route");
    String zone = row.textOrNull("zone");
    MessageRow.State state = MessageRow.State.valueOf(upper(row.text("state")));
    return new MessageRow(
        row.text("id"),
        state,
        row.number("revision"),
        row.textOrNull("node"),
        new MessageRow.File(
            Place.valueOf(upper(row.text("folder"))),
            new FileName(row.text("name")),
            new FileVersion(row.number("size"), row.number("modified")),
            row.text("sha256"),
            row.number("queued_at")),
        new MessageRow.Facts(
            row.textOrNull("recipient"),
            row.textOrNull("ref"),
            PRIORITIES.get(row.count("priority")),
            row.timeOrNull("send_at"),
            zone == null ? null : ZoneId.of(zone),
            row.numberOrNull("key_hash"),
            row.number("text_hash"),
            row.textOrNull("sender"),
            row.numberOrNull("alert"),
            row.text("team")),
        new MessageRow.Plan(
            row.number("plan"),
            route.isEmpty() ? List.of() : List.of(route.split(",")),
            row.count("segments"),
            row.timeOrNull("deadline"),
            row.numberOrNull("repeat_hash"),
            row.numberOrNull("line"),
            row.count("line_rank")),
        readPast(row, state),
        row.text("reason"),
        row.timeOrNull("ended_at"));
  }

  static List<@Nullable Object> values(MessageRow row) {
    MessageRow.File file = row.file();
    MessageRow.Facts facts = row.facts();
    MessageRow.Plan plan = row.plan();
    boolean waiting = row.state() == MessageRow.State.WAITING;
    Instant notBefore = plan.route().isEmpty() ? null : row.notBefore();
    List<@Nullable Object> values = new ArrayList<>(NAMES.size() + OF_THE_PAST.size() + 2);
    Collections.addAll(
        values, row.state().label(), row.revision(), row.node(), row.reason(), row.endedAt());
    Collections.addAll(
        values, file.place().label(), file.name().escaped(), file.name().original().escaped());
    Collections.addAll(
        values, file.version().size(), file.version().modifiedNanos(), file.sha256());
    Collections.addAll(
        values, file.queuedAt(), facts.recipient(), facts.ref(), rankOf(facts.priority()));
    Collections.addAll(values, facts.sendAt(), facts.zone() == null ? null : facts.zone().getId());
    Collections.addAll(values, facts.keyHash(), facts.textHash(), facts.sender());
    values.add(facts.alert());
    values.add(facts.team());
    Collections.addAll(values, plan.settings(), String.join(",", plan.route()), plan.segments());
    Collections.addAll(
        values, waiting ? plan.deadline() : null, plan.repeatHash(), waiting ? plan.line() : null);
    values.add(plan.lineRank());
    boolean timed = notBefore != null && notBefore.isAfter(Instant.EPOCH);
    values.add(plan.settings() == 0 ? (Object) NEVER : timed ? notBefore : (Object) 0);
    return values;
  }

  static void addPast(List<@Nullable Object> values, Past past) {
    Attempts all = past.attempts();
    Collections.addAll(values, all.requests(), all.charged(), all.inDoubt(), all.unanswered());
    Collections.addAll(
        values, all.deferrals(), all.troubleSince(), Columns.transliterationOf(all.fit()));
    Collections.addAll(values, all.fit().cutTo(), past.retryAt(), past.deferredBy());
    Collections.addAll(values, past.boundTo(), past.released(), past.confirmed());
    Attempt last = past.last();
    if (last == null) {
      values.addAll(Collections.nCopies(8, null));
    } else {
      Collections.addAll(values, last.result().label(), last.time(), last.execution());
      Collections.addAll(values, last.gateway(), last.gatewayId(), last.policy().label());
      Collections.addAll(values, last.terms().asked(), last.terms().doubtWait());
    }
  }

  /** Most rows that are read have no past, and each column costs a call into the driver. */
  private static Past readPast(Row row, MessageRow.State state) throws SQLException {
    int requests = row.count("requests");
    // One that a restore has held is in doubt with no request on record.
    boolean none = requests == 0 && state == MessageRow.State.WAITING;
    String result = none ? null : row.textOrNull("result");
    return new Past(
        none
            ? Attempts.NONE
            : new Attempts(
                requests,
                row.count("charged"),
                row.count("in_doubt"),
                row.count("unanswered"),
                row.count("deferrals"),
                row.timeOrNull("trouble_since"),
                Columns.fitIn(row)),
        result == null ? null : readAttempt(Event.labelled(result), row),
        row.timeOrNull("retry_at"),
        none ? null : row.textOrNull("deferred_by"),
        row.textOrNull("bound_to"),
        row.flag("released"),
        !none && row.flag("confirmed"));
  }

  private static Attempt readAttempt(Event result, Row row) throws SQLException {
    return new Attempt(
        result,
        row.time("left_at"),
        row.number("execution"),
        row.text("gateway"),
        InDoubtPolicy.valueOf(upper(row.text("policy"))),
        row.text("reason"),
        row.textOrNull("gateway_id"),
        new ReceiptTerms(row.flag("receipt_asked"), Duration.ofMillis(row.number("doubt_wait"))));
  }

  private static String upper(String label) {
    return label.toUpperCase(Locale.ROOT);
  }
}
