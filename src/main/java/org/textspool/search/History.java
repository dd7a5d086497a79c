package org.textspool.search;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.textspool.events.MessageEvent;
import org.textspool.store.Database;
import org.textspool.store.Events;
import org.textspool.store.Transaction;
import org.textspool.util.JsonText;

/** Questions about what has happened to messages. */
public record History(Database database) {
  private static final String NEWEST_FIRST = " ORDER BY time DESC, seq DESC";

  /**
   * Newest first; of every kind if none is named. One for a sent message gains its {@code state}.
   */
  public Listing<JsonObject> events(Set<String> kinds, Filter filter, Page page)
      throws IOException {
    Where where = Where.events(kinds, filter);
    return database.read(
        tx -> {
          Listing<MessageEvent> found =
              filter.ids() == null ? page(tx, where, page) : sifted(tx, where, filter, page);
          List<JsonObject> shown = new ArrayList<>();
          for (MessageEvent event : found.shown()) {
            shown.add(kinds.equals(Set.of(Outcomes.SENT)) ? withState(event, tx) : json(event));
          }
          return new Listing<>(found.total(), shown, page.end());
        });
  }

  public boolean has(Filter filter) throws IOException {
    Where where = Where.events(Set.of(), filter);
    return database.read(
        tx -> tx.exists("SELECT 1 FROM event" + where.sql() + " LIMIT 1", where.values()));
  }

  /** The ids of messages that have a matching event, those with the newest first. */
  List<String> ids(Filter filter, long limit) throws IOException {
    Where where = Where.events(Set.of(), filter);
    return database.read(
        tx ->
            tx.query(
                // Grouping by the bare column would walk its index, which is far slower.
                "SELECT message || '' AS id FROM event"
                    + where.sql()
                    + " GROUP BY 1 ORDER BY max(time) DESC, max(seq) DESC LIMIT "
                    + limit,
                row -> row.text("id"),
                where.values()));
  }

  /** Newest first, and none for a message that has no id yet. */
  List<MessageEvent> of(@Nullable String id) throws IOException {
    return id == null ? List.of() : database.read(tx -> of(id, tx));
  }

  static JsonObject json(MessageEvent event) {
    return JsonText.object(event::writeTo);
  }

  private static List<MessageEvent> of(String id, Transaction tx) throws IOException {
    return newest(tx, new Where().and("message = ?", id), Page.ALL);
  }

  private static Listing<MessageEvent> page(Transaction tx, Where where, Page page)
      throws IOException {
    List<MessageEvent> shown = newest(tx, where, page);
    long total =
        page.isAll(shown)
            ? shown.size()
            : tx.number("SELECT count(*) FROM event" + where.sql(), where.values());
    return new Listing<>(total, shown, page.end());
  }

  private static Listing<MessageEvent> sifted(Transaction tx, Where where, Filter filter, Page page)
      throws IOException {
    List<MessageEvent> shown = new ArrayList<>();
    AtomicLong total = new AtomicLong();
    tx.visit(
        "SELECT * FROM event" + where.sql() + NEWEST_FIRST,
        row -> {
          if (filter.takesId(row.text("message"))
              && total.incrementAndGet() > page.offset()
              && total.get() <= page.end()) {
            shown.add(Events.read(row));
          }
          return true;
        },
        where.values());
    return new Listing<>(total.get(), shown, page.end());
  }

  static List<MessageEvent> newest(Transaction tx, Where where, Page page) throws IOException {
    return tx.query(
        "SELECT * FROM event" + where.sql() + NEWEST_FIRST + page.sql(),
        Events::read,
        where.values());
  }

  private static JsonObject withState(MessageEvent sent, Transaction tx) throws IOException {
    MessageEvent ending =
        Outcomes.ending(of(sent.id(), tx)).filter(Outcomes::isReceipt).orElse(sent);
    JsonObject json = JsonText.with(json(sent), "state", ending.kind().label());
    return Outcomes.isAwaitingReceipt(ending)
        ? JsonText.with(json, "delivery", Outcomes.UNKNOWN)
        : json;
  }
}
