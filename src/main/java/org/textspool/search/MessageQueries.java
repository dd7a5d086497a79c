package org.textspool.search;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.textspool.message.FileName;
import org.textspool.spool.Place;
import org.textspool.store.MessageColumns;
import org.textspool.store.MessageRow;
import org.textspool.store.Row;
import org.textspool.store.Transaction;

/** Questions about the messages that are on disk, at one moment. */
record MessageQueries(Transaction tx, MessageFiles files, Instant now) {
  /**
   * Takes the present time, and gives each row its {@link MessageState} and its reason as shown.
   */
  static final String FROM =
      """
       FROM (SELECT *, CASE
          WHEN standing = 'scheduled' OR standing = 'sending' THEN ''
          WHEN reason = '' AND state <> 'waiting' THEN 'moved here by hand'
          ELSE coalesce(kept_by, reason) END AS why
        FROM (SELECT *, CASE
          WHEN state <> 'waiting' THEN state
          WHEN send_at > ? THEN 'scheduled'
          WHEN retry_at IS NOT NULL OR kept_by IS NOT NULL THEN 'deferred'
          ELSE 'waiting' END AS standing FROM message) s) m\
      """;

  /** The condition of the index {@code message_apart}, word for word. */
  static final String APART =
      "state = 'sending' OR state = 'failed' OR state = 'held' OR reason <> '' OR send_at IS NOT"
          + " NULL OR retry_at IS NOT NULL OR kept_by IS NOT NULL";

  /** Of the files of one page. An action, of which fewer run at once, may take four times that. */
  private static final long MOST_BYTES = Math.max(8 << 20, Runtime.getRuntime().maxMemory() / 32);

  private static final String HAS_REASON = "why <> ''";

  Listing<StoredMessage> page(Set<MessageState> states, Filter filter, Page page)
      throws IOException {
    Where where = where(states, filter);
    String order =
        page.reversed() ? " ORDER BY queued_at DESC, name DESC" : " ORDER BY queued_at, name";
    long mostBytes = page.equals(Page.ALL) ? 4 * MOST_BYTES : MOST_BYTES;
    if (filter.reasonKind() != null || filter.ids() != null) {
      List<String> all = ids(where, order, filter);
      return new Listing<>(
          all.size(),
          load(all.stream().skip(page.offset()).limit(page.limit()).toList(), mostBytes),
          page.end());
    }
    List<String> ids = ids(where, order + page.sql(), filter);
    return new Listing<>(
        page.isAll(ids)
            ? ids.size()
            : tx.number("SELECT count(*)" + FROM + where.sql(), where.values(now)),
        load(ids, mostBytes),
        page.end());
  }

  /** Leaves out those whose files have gone. */
  List<StoredMessage> load(List<String> ids) throws IOException {
    return load(ids, MOST_BYTES);
  }

  private List<StoredMessage> load(List<String> ids, long mostBytes) throws IOException {
    List<StoredMessage> found = new ArrayList<>();
    long bytes = 0;
    for (String id : ids) {
      int before = found.size();
      Where where = among(MessageState.all(), new Where()).and("id = ?", id);
      tx.visit(
          "SELECT *" + FROM + where.sql(),
          row -> {
            boolean hasEvents = tx.exists("SELECT 1 FROM event WHERE message = ?", id);
            files
                .read(
                    keptBack(MessageColumns.read(row), row),
                    MessageState.labelled(row.text("standing")),
                    row.text("why"),
                    hasEvents)
                .ifPresent(found::add);
            return false;
          },
          where.values(now));
      // Only the start of a file that makes no message is kept, so it counts for no more.
      for (StoredMessage item : found.subList(before, found.size())) {
        bytes += Math.min(item.version().size(), item.message() == null ? 4096 : Long.MAX_VALUE);
      }
      if (bytes > mostBytes) {
        throw new TooManyMessagesException(mostBytes);
      }
    }
    return found;
  }

  /** The commonest first. */
  List<Reasons.Reason> reasons(Set<MessageState> states, Filter filter) throws IOException {
    Where where = where(states, filter).and(APART).and(HAS_REASON);
    Reasons reasons = new Reasons();
    tx.visit(
        "SELECT standing, why, count(*) AS total, min(queued_at) AS oldest"
            + FROM
            + where.sql()
            + " GROUP BY standing, why",
        row -> {
          if (isOfKind(row, filter)) {
            reasons.add(
                row.text("standing"), row.text("why"), row.number("total"), row.number("oldest"));
          }
          return true;
        },
        where.values(now));
    return reasons.commonestFirst();
  }

  private List<String> ids(Where where, String order, Filter filter) throws IOException {
    List<String> ids = new ArrayList<>();
    tx.visit(
        (filter.reasonKind() == null ? "SELECT id" : "SELECT id, standing, why")
            + FROM
            + where.sql()
            + order,
        row -> {
          if (isOfKind(row, filter) && filter.takesId(row.text("id"))) {
            ids.add(row.text("id"));
          }
          return true;
        },
        where.values(now));
    return ids;
  }

  private Where where(Set<MessageState> states, Filter filter) throws IOException {
    Where where =
        among(states, Where.messages(filter, readingAlike(filter.names()), malformed(filter)));
    if (!states.contains(MessageState.WAITING)) {
      where.and(APART);
    }
    boolean asksWhy =
        filter.reasonKind() != null || (filter.reason() != null && !filter.reason().isEmpty());
    return asksWhy ? where.and(APART).and(HAS_REASON) : where;
  }

  /** A name that is not UTF-8 can be given only as it reads, so its bytes have to be looked up. */
  private List<FileName> readingAlike(Set<String> names) throws IOException {
    List<FileName> found = new ArrayList<>(names.stream().map(FileName::typed).toList());
    if (names.stream().anyMatch(name -> name.indexOf('\uFFFD') >= 0)) {
      tx
          .query(
              "SELECT name FROM message WHERE name LIKE '%!%%' ESCAPE '!'",
              row -> new FileName(row.text("name")))
          .stream()
          .filter(
              name -> names.contains(name.toString()) || names.contains(name.original().toString()))
          .forEach(found::add);
    }
    return found;
  }

  /** The row of a file that makes no message has no recipient and no ref, but the file may. */
  private List<String> malformed(Filter filter) throws IOException {
    List<String> ids = new ArrayList<>();
    if (filter.to() != null || filter.ref() != null || filter.query() != null) {
      tx.visit(
          "SELECT id, folder, name FROM message WHERE recipient IS NULL",
          row -> {
            if (files.matches(
                filter,
                Place.valueOf(row.text("folder").toUpperCase(Locale.ROOT)),
                new FileName(row.text("name")))) {
              ids.add(row.text("id"));
            }
            return true;
          });
    }
    return ids;
  }

  static Where among(Set<MessageState> states, Where where) {
    return where.and(where.in("standing", states.stream().map(MessageState::label).toList()));
  }

  /** A limit's time is shown as the end of a back-off is. */
  private static MessageRow keptBack(MessageRow message, Row row) throws SQLException {
    Instant until = row.timeOrNull("kept_until");
    return until == null || row.textOrNull("kept_by") == null
        ? message
        : message.with(message.past().retryingAt(until));
  }

  private static boolean isOfKind(Row row, Filter filter) throws SQLException {
    return filter.reasonKind() == null
        || filter.reasonKind().equals(Reasons.kindOf(row.text("standing"), row.text("why")));
  }
}
