package org.textspool.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.textspool.events.Event;
import org.textspool.events.MessageEvent;
import org.textspool.message.Echo;
import org.textspool.message.MessageIds;
import org.textspool.message.TextFit;

/** The sent messages for which a receipt was asked, and what has been told of each. */
public record Deliveries(Transaction tx) {
  /** Networks give up on a message after three days, and gateways retry a callback for two. */
  public static final Duration PATIENCE = Duration.ofDays(5);

  /** Clears all that tells of the person. */
  static final String FORGOTTEN =
      "file = NULL, sender = NULL, recipient = NULL, ref = NULL, sketch = NULL";

  private static final Duration LATE_FAILURES = Duration.ofHours(24);

  /**
   * @param state the kind of its latest event
   */
  record Delivery(
      MessageIds ids,
      Event state,
      Instant sentAt,
      String file,
      String gateway,
      MessageEvent.Content content,
      String team) {
    /** A receipt can come before the reply to the send, but its event never does. */
    MessageEvent event(Event kind, Instant time, boolean unsubscribed) {
      return new MessageEvent(
          time.isBefore(sentAt) ? sentAt : time,
          kind,
          ids.id(),
          file,
          0,
          new MessageEvent.Request(0, gateway, ids.gatewayId(), false, null, unsubscribed),
          content,
          "",
          null,
          team);
    }
  }

  /** Begins to wait for the receipts of a {@code sent} event. Answers false for a repeat. */
  public boolean expect(MessageEvent sent) throws IOException {
    MessageEvent.Request request = requireNonNull(sent.request());
    MessageEvent.Content content =
        requireNonNullElse(
            sent.content(),
            new MessageEvent.Content(null, "", null, TextFit.NONE, null, 0, null, null));
    return 0
        < tx.update(
            "INSERT INTO delivery VALUES (?, 'sent', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                + " ON CONFLICT (message) DO NOTHING",
            sent.id(),
            sent.time(),
            sent.time().plus(PATIENCE),
            sent.time(),
            sent.team(),
            request.gateway(),
            request.gatewayId(),
            content.segments(),
            content.encoding(),
            sent.file(),
            content.from(),
            content.to(),
            content.ref(),
            content.text() == null ? null : Echo.sketch(content.text(), tx.secret()::number),
            GatewayIds.keyOf(request.gatewayId()));
  }

  /**
   * Notes a {@code delivered} or {@code undelivered} event, so that it does not come again.
   *
   * @param mayYetFail whether {@code undelivered} can follow it; if not, the recipient is forgotten
   */
  public void markTold(MessageEvent event, boolean mayYetFail) throws IOException {
    tx.update(
        "UPDATE delivery SET state = ?, keep_until = ?"
            + (mayYetFail ? "" : ", " + FORGOTTEN)
            + " WHERE message = ?",
        event.kind().label(),
        event.time().plus(mayYetFail ? LATE_FAILURES : PATIENCE),
        event.id());
  }

  /** Those without a final receipt whose turn has come, the most overdue first. */
  public List<MessageIds> toPoll(String gateway, Duration interval, Instant now, int most)
      throws IOException {
    return tx.query(
        "SELECT message, gateway_id FROM delivery WHERE state = 'sent' AND gateway = ?"
            + " AND poll_from <= ? AND keep_until > ? ORDER BY poll_from LIMIT ?",
        Deliveries::idsIn,
        gateway,
        now.minus(interval),
        now,
        most);
  }

  /** The next question comes after half the message's age, and at least after the interval. */
  public void markPolled(List<MessageIds> messages, Duration interval, Instant now)
      throws IOException {
    for (MessageIds message : messages) {
      long sentAt = tx.number("SELECT sent_at FROM delivery WHERE message = ?", message.id());
      long longer = Math.max(0, (now.toEpochMilli() - sentAt) / 2 - interval.toMillis());
      tx.update(
          "UPDATE delivery SET poll_from = ? WHERE message = ?",
          now.plusMillis(longer),
          message.id());
    }
  }

  /** The ids that evidence could still settle, the latest first, and when their requests left. */
  public Map<String, Instant> inDoubt(String gateway, Instant since) throws IOException {
    Map<String, Instant> left = new LinkedHashMap<>();
    tx.query(
            "SELECT id, left_at FROM message WHERE in_doubt > 0 AND left_at > ? AND gateway = ?"
                + " AND doubt_wait > 0 AND confirmed = 0 AND state IN ('waiting', 'held', 'failed')"
                + " ORDER BY left_at DESC",
            row -> Map.entry(row.text("id"), row.time("left_at")),
            since,
            gateway)
        .forEach(doubt -> left.put(doubt.getKey(), doubt.getValue()));
    return left;
  }

  /**
   * A receipt's reason without what it quotes of the text. Empty if no event can tell it any more.
   */
  String withoutEcho(String id, String reason) throws IOException {
    QueueSecret secret = tx.secret();
    return tx.first(
            "SELECT file, coalesce(sketch, '') AS sketch FROM delivery WHERE message = ?",
            row ->
                row.textOrNull("file") == null
                    ? ""
                    : Echo.ofSketch(row.text("sketch"), secret::number).hideIn(reason),
            id)
        .orElse(reason);
  }

  /** Empty unless a receipt at this time could still give an event. */
  Optional<Delivery> findOpen(String id, Instant time) throws IOException {
    return tx.first(
        "SELECT * FROM delivery WHERE message = ? AND file IS NOT NULL AND keep_until > ?",
        row ->
            new Delivery(
                idsIn(row),
                Event.labelled(row.text("state")),
                row.time("sent_at"),
                row.text("file"),
                row.text("gateway"),
                new MessageEvent.Content(
                    row.textOrNull("sender"),
                    row.text("recipient"),
                    row.textOrNull("ref"),
                    TextFit.NONE,
                    null,
                    row.count("segments"),
                    row.textOrNull("encoding"),
                    null),
                row.text("team")),
        id,
        time);
  }

  boolean prune(Instant now) throws IOException {
    return 0
        < tx.update(
            "DELETE FROM delivery WHERE message IN (SELECT message FROM delivery WHERE keep_until <"
                + " ? LIMIT 1000)",
            now);
  }

  private static MessageIds idsIn(Row row) throws SQLException {
    return new MessageIds(row.text("message"), row.textOrNull("gateway_id"));
  }
}
