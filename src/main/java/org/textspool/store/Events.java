package org.textspool.store;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.MessageEvent;
import org.textspool.message.AnswerIds;

/**
 * Records what happens to messages: in the counters, for hooks, and in the history if that is kept.
 */
public record Events(Transaction tx, HistoryPolicy policy) {
  public void add(MessageEvent happened) throws IOException {
    MessageEvent event = happened.recorded(tx.secret()::hex, policy.withText());
    MessageEvent.Request request = event.request();
    count(tx, event);
    if (!policy.isOff()) {
      insert(tx, event);
    }
    new Outbox(tx).post(event);
    if (AnswerIds.isAnswer(event.id())) {
      new OptOutTable(tx).endConfirmation(event);
    } else if (!policy.recipientsFor().isZero()) {
      new SentTo(tx).add(event, policy.recipientsFor());
    }
    if (event.kind() == Event.SENT && request != null && request.receiptAsked()) {
      new Receipts(tx, policy).onSent(happened, request);
    }
  }

  /**
   * Deletes some events and replies that are past their time, and answers whether there may be
   * more.
   */
  public boolean prune(Instant now) throws IOException {
    Duration keep = policy.keep();
    return keep != null
        && !policy.isOff()
        && 0
            < tx.update(
                    "DELETE FROM event WHERE seq IN (SELECT seq FROM event WHERE time < ? LIMIT"
                        + " 1000)",
                    now.minus(keep))
                + new ReplyTable(tx).prune(now.minus(keep));
  }

  /** Adds to the counters alone. */
  public static void count(Transaction tx, MessageEvent event) throws IOException {
    MessageEvent.Request request = event.request();
    tx.update(
        "INSERT INTO counter AS c VALUES (?, ?, 1, ?, ?) ON CONFLICT (kind, gateway, team) DO"
            + " UPDATE SET total = c.total + 1, latest = excluded.latest",
        event.kind().label(),
        request == null ? "" : request.gateway(),
        event.time(),
        event.team());
  }

  /** Adds to the history alone. */
  public static void insert(Transaction tx, MessageEvent event) throws IOException {
    MessageEvent.Request request = event.request();
    MessageEvent.Content content = event.content();
    List<@Nullable Object> values = new ArrayList<>(23);
    Collections.addAll(
        values,
        event.time(),
        event.kind().label(),
        event.id(),
        event.file(),
        event.execution(),
        event.reason(),
        event.by(),
        event.team());
    if (request == null) {
      values.addAll(Collections.nCopies(6, null));
    } else {
      Collections.addAll(
          values,
          request.attempt(),
          request.gateway(),
          request.gatewayId(),
          request.receiptAsked(),
          request.reply(),
          request.unsubscribed());
    }
    if (content == null) {
      values.addAll(Collections.nCopies(9, null));
    } else {
      Collections.addAll(
          values,
          content.from(),
          content.to(),
          content.ref(),
          Columns.transliterationOf(content.fit()),
          content.fit().cutTo(),
          content.textHash(),
          content.segments(),
          content.encoding(),
          content.text());
    }
    tx.update(
        "INSERT INTO event (time, kind, message, file, execution, reason, person, team, attempt,"
            + " gateway, gateway_id, receipt_asked, reply, unsubscribed, sender, recipient, ref,"
            + " transliterated, cut_to, text_hash, segments, encoding, text) VALUES (?, ?, ?, ?, ?,"
            + " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        values.toArray());
  }

  /** For a query that selects all columns of {@code event}. */
  public static MessageEvent read(Row row) throws SQLException {
    String gateway = row.textOrNull("gateway");
    String recipient = row.textOrNull("recipient");
    return new MessageEvent(
        row.time("time"),
        Event.labelled(row.text("kind")),
        row.text("message"),
        row.text("file"),
        row.number("execution"),
        gateway == null
            ? null
            : new MessageEvent.Request(
                row.count("attempt"),
                gateway,
                row.textOrNull("gateway_id"),
                row.flag("receipt_asked"),
                row.textOrNull("reply"),
                row.flag("unsubscribed")),
        recipient == null
            ? null
            : new MessageEvent.Content(
                row.textOrNull("sender"),
                recipient,
                row.textOrNull("ref"),
                Columns.fitIn(row),
                row.textOrNull("text_hash"),
                row.count("segments"),
                row.textOrNull("encoding"),
                row.textOrNull("text")),
        row.text("reason"),
        row.textOrNull("person"),
        row.text("team"));
  }
}
