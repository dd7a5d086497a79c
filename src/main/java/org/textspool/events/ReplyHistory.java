package org.textspool.events;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.textspool.message.Reply;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * The replies that came, in {@link DailyFiles} of their own: readers of the main history expect
 * every line to be about a queued message. Its writers must take turns.
 */
public record ReplyHistory(Path state, Clock clock) {
  static final String FOLDER = "replies";

  /** A part of the history, newest first. */
  public record Found(long total, List<Reply> replies) {}

  private record Ranked(Reply reply, long arrival) {}

  /** The line is synced when this returns. */
  public void append(Reply reply) throws IOException {
    try (DailyFiles files = files()) {
      files.append(JsonText.line(reply::writeTo));
    }
    Disk.sync(state.resolve(FOLDER));
  }

  public boolean contains(String id, LocalDate since) throws IOException {
    List<JsonObject> found = new ArrayList<>();
    try (DailyFiles files = files()) {
      files.read(since, line -> HistoryLine.idIn(line).equals(id), found::add);
    }
    return !found.isEmpty();
  }

  /**
   * @param senders none stands for all
   */
  public Found find(Set<String> senders, int offset, int limit) throws IOException {
    Comparator<Ranked> oldestFirst =
        Comparator.comparing((Ranked ranked) -> ranked.reply().receivedAt())
            .thenComparingLong(Ranked::arrival);
    PriorityQueue<Ranked> newest = new PriorityQueue<>(oldestFirst);
    List<String> members = senders.stream().map(ReplyHistory::asMember).toList();
    AtomicLong total = new AtomicLong();
    try (DailyFiles files = files()) {
      files.read(
          LocalDate.MIN,
          line -> members.isEmpty() || members.stream().anyMatch(line::contains),
          json -> {
            newest.add(new Ranked(Reply.from(json), total.incrementAndGet()));
            if (newest.size() > (long) offset + limit) {
              newest.remove();
            }
          });
    }
    return new Found(
        total.get(),
        newest.stream().sorted(oldestFirst.reversed()).skip(offset).map(Ranked::reply).toList());
  }

  /** No text can hold this, since its quotation marks would be escaped there. */
  private static String asMember(String sender) {
    String object = JsonText.line(json -> json.write("from", sender));
    return "," + object.substring(1, object.length() - 1) + ",";
  }

  private DailyFiles files() {
    return new DailyFiles(state.resolve(FOLDER), clock, "");
  }
}
