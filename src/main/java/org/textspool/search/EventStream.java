package org.textspool.search;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;
import org.textspool.store.Database;
import org.textspool.store.Events;
import org.textspool.store.ReplyTable;
import org.textspool.store.Transaction;
import org.textspool.util.JsonText;

/** Reads the history, with its replies, in the order in which it was written. For one thread. */
public final class EventStream {
  private static final int BATCH = 1000;

  private final IOSupplier<Database> database;
  private final Period period;
  private final boolean withReplyTexts;
  private Cursor cursor = new Cursor(0, 0);

  /** The numbers of the last event and the last reply that were passed. */
  private record Cursor(long event, long reply) {}

  private record Line(long seq, Instant time, String json) {}

  private record Batch(List<String> lines, Cursor end) {}

  public EventStream(IOSupplier<Database> database, Period period, boolean withReplyTexts) {
    this.database = database;
    this.period = period;
    this.withReplyTexts = withReplyTexts;
  }

  public Instant until() {
    return period.until();
  }

  /** The next lines of JSON, or none if there are no more for now. */
  public List<String> next() throws IOException {
    Batch batch = database.get().read(this::read);
    cursor = batch.end();
    return batch.lines();
  }

  private Batch read(Transaction tx) throws IOException {
    long newest = tx.number("SELECT max(seq) FROM event");
    // SQLite numbers from the start again once every event has expired.
    long event = newest < cursor.event() ? 0 : cursor.event();
    long reply = cursor.reply();
    Deque<Line> events = eventsAfter(event, tx);
    Deque<Line> replies = repliesAfter(reply, tx);
    boolean moreEvents = events.size() == BATCH;
    boolean moreReplies = replies.size() == BATCH;
    List<String> lines = new ArrayList<>();
    // What follows a full batch may come before the rest of the other.
    while (events.isEmpty()
        ? !moreEvents && !replies.isEmpty()
        : !moreReplies || !replies.isEmpty()) {
      if (comesFirst(events, replies)) {
        event = events.getFirst().seq();
        lines.add(events.removeFirst().json());
      } else {
        reply = replies.getFirst().seq();
        lines.add(replies.removeFirst().json());
      }
    }
    return new Batch(lines, new Cursor(events.isEmpty() && !moreEvents ? newest : event, reply));
  }

  private static boolean comesFirst(Deque<Line> these, Deque<Line> others) {
    return !these.isEmpty()
        && (others.isEmpty() || !these.getFirst().time().isAfter(others.getFirst().time()));
  }

  /**
   * The sums keep the index of times out of it, by which each batch would sort the whole period.
   */
  private Deque<Line> eventsAfter(long seq, Transaction tx) throws IOException {
    return new ArrayDeque<>(
        tx.query(
            "SELECT * FROM event WHERE seq > ? AND time + 0 >= ? AND time + 0 < ? ORDER BY seq"
                + " LIMIT ?",
            row ->
                new Line(
                    row.number("seq"), row.time("time"), JsonText.line(Events.read(row)::writeTo)),
            seq,
            period.since(),
            period.until(),
            BATCH));
  }

  private Deque<Line> repliesAfter(long seq, Transaction tx) throws IOException {
    Deque<Line> lines = new ArrayDeque<>();
    for (ReplyTable.Kept kept :
        new ReplyTable(tx).after(seq, period.since(), period.until(), BATCH)) {
      ReplyTable.Kept shown =
          withReplyTexts
              ? kept
              : new ReplyTable.Kept(kept.seq(), kept.time(), kept.reply().withoutText());
      lines.add(new Line(kept.seq(), kept.time(), JsonText.line(shown::writeTo)));
    }
    return lines;
  }
}
