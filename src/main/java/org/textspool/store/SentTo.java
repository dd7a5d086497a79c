package org.textspool.store;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.textspool.events.Event;
import org.textspool.events.MessageEvent;
import org.textspool.message.AnswerIds;
import org.textspool.message.Recipient;
import org.textspool.message.Reply;

/**
 * Finds the message that a reply answers. An index of the history by recipient would slow every
 * send, so the table {@code sent_to} is one that is filled later, and only while replies come. The
 * sender writes to it only where the history is too short.
 */
public record SentTo(Transaction tx) {
  private static final int AT_ONCE = 2000;

  /** Most gateways give whole seconds, by a clock of their own. */
  private static final Duration SLACK = Duration.ofSeconds(2);

  /** As {@link AnswerIds}. An answer to HELP must not come between a reminder and its reply. */
  private static final String NO_ANSWER = " AND substr(message, 15, 1) <> '5'";

  /** The sum keeps the index of times out of it, since few events follow the number. */
  private static final String EVENTS =
      " FROM event WHERE seq > ? AND time + 0 >= ? AND kind IN ('sent', 'in-doubt')"
          + " AND recipient IS NOT NULL AND person IS NULL"
          + NO_ANSWER;

  /**
   * With the last message that may have reached its sender since then, if there is one. A reply
   * whose call was delayed does not answer what went meanwhile.
   */
  public Reply match(Reply reply, Instant since) throws IOException {
    List<String> phone = Recipient.spellingsOf(reply.from());
    String one = phone.get(0);
    String other = phone.get(phone.size() - 1);
    return tx.first(
            "SELECT * FROM (SELECT sent_at, message, ref, team FROM sent_to"
                + " WHERE recipient IN (?, ?)"
                + " UNION ALL SELECT time, message, ref, team"
                + EVENTS
                + " AND recipient IN (?, ?) UNION ALL SELECT left_at, id, ref, team FROM message"
                + " WHERE state = 'sending' AND recipient IN (?, ?)) s WHERE sent_at >= ?"
                + NO_ANSWER
                + " ORDER BY sent_at > ?, sent_at DESC, message DESC LIMIT 1",
            row ->
                reply.answering(
                    new Reply.InReplyTo(row.text("message"), row.textOrNull("ref")),
                    row.text("team")),
            one,
            other,
            indexed(since),
            since,
            one,
            other,
            one,
            other,
            since,
            reply.receivedAt().plus(SLACK))
        .orElse(reply);
  }

  /** Whether any reply has come lately, and the history has events that the table lacks. */
  public boolean isBehind(Instant since) throws IOException {
    return tx.exists("SELECT 1 FROM reply_part LIMIT 1")
        && tx.number("SELECT max(seq) FROM event") > indexed(since);
  }

  /** Takes in some more of the history. */
  public void catchUp(Duration window, Instant now) throws IOException {
    Instant since = now.minus(window);
    long from = indexed(since);
    long to =
        tx.number(
            "SELECT max(seq) FROM (SELECT seq FROM event WHERE seq > ? ORDER BY seq LIMIT ?) e",
            from,
            AT_ONCE);
    tx.update(
        "INSERT INTO sent_to SELECT recipient, time, message, ref, team, time + ?"
            + EVENTS
            + " AND seq <= ? ON CONFLICT DO NOTHING",
        window,
        from,
        since,
        to);
    tx.update(
        "UPDATE queue SET indexed_seq = ?, indexed_time = (SELECT time FROM event WHERE seq = ?)",
        Math.max(from, to),
        Math.max(from, to));
  }

  void add(MessageEvent event, Duration window) throws IOException {
    MessageEvent.Content content = event.content();
    boolean left = event.kind() == Event.SENT || event.kind() == Event.IN_DOUBT;
    if (left && content != null && event.by() == null) {
      tx.update(
          "INSERT INTO sent_to VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
          content.to(),
          event.time(),
          event.id(),
          content.ref(),
          event.team(),
          event.time().plus(window));
    }
  }

  /** Deletes some that are past their time, and answers whether there may be more. */
  public boolean prune(Instant now) throws IOException {
    return delete("keep_until", now) > 0;
  }

  int delete(String timeColumn, Instant before) throws IOException {
    return tx.update(
        "DELETE FROM sent_to WHERE (recipient, sent_at, message) IN (SELECT recipient, sent_at,"
            + " message FROM sent_to WHERE "
            + timeColumn
            + " < ? LIMIT 1000)",
        before);
  }

  /**
   * The last event that the table has or does not need. SQLite numbers from the start again once
   * every event has expired, which the time shows.
   */
  private long indexed(Instant since) throws IOException {
    return tx.number(
        "SELECT coalesce((SELECT seq FROM event WHERE seq = q.indexed_seq AND time = q.indexed_time"
            + " AND time >= ?), (SELECT min(seq + 0) - 1 FROM event WHERE time >= ?),"
            + " (SELECT max(seq) FROM event)) FROM queue q",
        since,
        since);
  }
}
