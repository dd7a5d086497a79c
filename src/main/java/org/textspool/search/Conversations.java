package org.textspool.search;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Recipient;
import org.textspool.message.Reply;
import org.textspool.store.Database;
import org.textspool.store.ReplyTable;
import org.textspool.util.JsonText;

/**
 * Questions about the replies that the history has.
 *
 * @param withTexts false hides also the texts that were kept under earlier settings
 */
public record Conversations(Database database, boolean withTexts) {
  private static final int MOST_OF_AN_EXCHANGE = 200;
  private static final int BATCH = 1000;

  /**
   * Which replies a person means. Every part that is given must match.
   *
   * @param senders none stands for all
   * @param ending the digits with which a sender may also end, as for a {@link Query}
   * @param ref of the message that they answer
   * @param period bounds when they came, by our clock
   */
  public record Wanted(
      Set<String> senders,
      @Nullable String ending,
      @Nullable String ref,
      @Nullable String keyword,
      Period period) {
    public static Wanted from(Set<String> senders) {
      return new Wanted(senders, null, null, null, Period.ALWAYS);
    }

    private Where where() {
      Where where =
          new Where().and("kept_since >= ? AND kept_since < ?", period.since(), period.until());
      if (ending != null) {
        where.and(where.in("sender", senders) + " OR sender LIKE ?", "%" + ending);
      } else if (!senders.isEmpty()) {
        where.and(where.in("sender", senders));
      }
      if (ref != null) {
        where.and("ref = ?", ref);
      }
      return keyword == null ? where : where.and("keyword = ?", keyword);
    }
  }

  /** Newest first. */
  public ReplyTable.Found list(Wanted wanted, Page page) throws IOException {
    Where where = wanted.where();
    return new ReplyTable.Found(
        database.read(tx -> tx.number("SELECT count(*) FROM reply" + where.sql(), where.values())),
        kept(where, "received_at DESC, seq DESC" + page.sql()).stream()
            .map(ReplyTable.Kept::reply)
            .toList());
  }

  /** Some that follow a number, in the order of their commits. */
  public List<ReplyTable.Kept> after(long seq, Wanted wanted) throws IOException {
    return kept(wanted.where().and("seq > ?", seq), "seq LIMIT " + BATCH);
  }

  /** With the replies to its messages, and the exchange with their recipient. */
  public Search.Timeline addTo(Search.Timeline timeline) throws IOException {
    Set<@Nullable String> ids = new LinkedHashSet<>();
    List<@Nullable String> people = new ArrayList<>();
    timeline.messages().forEach(message -> people.add(message.to()));
    for (JsonObject event : timeline.events()) {
      ids.add(event.getString("id"));
      people.add(JsonText.text(event, "to"));
    }
    timeline.messages().forEach(message -> ids.add(message.id()));
    List<Reply> replies = new ArrayList<>();
    for (String id : ids) {
      replies.addAll(repliesTo(id));
    }
    return new Search.Timeline(
        timeline.total(),
        timeline.messages(),
        timeline.events(),
        timeline.state(),
        replies,
        exchange(people, ""));
  }

  /** Oldest first, and none for a message that has no id yet. */
  List<Reply> repliesTo(@Nullable String id) throws IOException {
    Where where = new Where().and("message = ? AND kept_since IS NOT NULL", String.valueOf(id));
    return kept(where, "received_at, seq LIMIT " + MOST_OF_AN_EXCHANGE).stream()
        .map(ReplyTable.Kept::reply)
        .toList();
  }

  /**
   * The latest events {@code sent} and {@code received} of one person, oldest first. Null if that
   * person has not replied.
   *
   * @param otherwise who is meant unless the recipients are all the same
   */
  @Nullable List<JsonObject> exchange(List<@Nullable String> recipients, String otherwise)
      throws IOException {
    List<String> people =
        recipients.stream().filter(Objects::nonNull).map(Recipient::keyOf).distinct().toList();
    List<String> phone = Recipient.spellingsOf(people.size() == 1 ? people.get(0) : otherwise);
    List<ReplyTable.Kept> received =
        kept(
            Wanted.from(Set.copyOf(phone)).where().and("sender <> ''"),
            "seq DESC LIMIT " + MOST_OF_AN_EXCHANGE);
    if (received.isEmpty()) {
      return null;
    }
    Where where = Where.events(Set.of(Outcomes.SENT), Filter.ANY);
    where.and(where.in("recipient", phone));
    List<JsonObject> all = new ArrayList<>();
    received.forEach(one -> all.add(JsonText.object(one::writeTo)));
    database
        .read(tx -> History.newest(tx, where, Page.first(MOST_OF_AN_EXCHANGE)))
        .forEach(event -> all.add(History.json(event)));
    Collections.reverse(all);
    all.sort(Comparator.comparing(event -> Instant.parse(event.getString("time"))));
    return all.subList(Math.max(0, all.size() - MOST_OF_AN_EXCHANGE), all.size());
  }

  private List<ReplyTable.Kept> kept(Where where, String order) throws IOException {
    return database.read(
        tx ->
            tx.query(
                "SELECT * FROM reply" + where.sql() + " ORDER BY " + order,
                row -> ReplyTable.readKept(row, withTexts),
                where.values()));
  }
}
