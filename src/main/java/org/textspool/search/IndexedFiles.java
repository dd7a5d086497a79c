package org.textspool.search;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.Priority;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.StoredMessage;

/**
 * Answers as {@link Finder} does, from the rows of the large folders and the files of the rest.
 *
 * @param states those asked for that the rows answer for
 * @param others the messages asked for that were read just now
 * @param asOf null if the rows are current
 */
record IndexedFiles(
    FileRows rows,
    Set<MessageState> states,
    List<StoredMessage> others,
    Instant now,
    @Nullable Instant asOf) {
  /** Rows beyond a page that are sorted with it, in case some of its files have gone. */
  private static final int SPARE_ROWS = 1000;

  Listing<StoredMessage> items(Filter filter, Page page) throws IOException {
    Where where = new Where(states, filter, now);
    List<StoredMessage> read =
        Stream.concat(others.stream(), named(filter).stream())
            .filter(filter::matches)
            .sorted(page.order())
            .toList();
    // Each of those may come before the page, so the rows begin that many places early.
    long skipped = Math.max(0, page.offset() - read.size());
    long most = filter.isNarrow() ? page.end() + SPARE_ROWS : -1;
    PageMerge merge = new PageMerge(page, skipped, read);
    String from =
        " FROM file " + (filter.isNarrow() ? "NOT INDEXED" : "INDEXED BY by_time") + where.sql();
    String order = page.reversed() ? "modified DESC, name DESC" : "modified, name";
    rows.db()
        .visit(
            "SELECT key, modified, name"
                + from
                + " ORDER BY "
                + order
                + " LIMIT "
                + most
                + " OFFSET "
                + skipped,
            row -> {
              long key = row.getLong(1);
              return merge.offer(
                  row.getLong(2),
                  new FileName(row.getString(3)),
                  () ->
                      rows.load(key)
                          .map(item -> item.at(now))
                          .filter(item -> states.contains(item.state()) && filter.matches(item)));
            },
            where.values());
    List<StoredMessage> shown = merge.finish();
    boolean sawAll =
        page.offset() == 0 && shown.size() < page.limit() && (most < 0 || merge.place() < most);
    long total =
        sawAll
            ? shown.size()
            : read.size()
                + rows.db()
                    .query("SELECT count(*)" + from, row -> row.getLong(1), where.values())
                    .get(0);
    return new Listing<>(total, shown, Math.max(page.end(), merge.place()), asOf);
  }

  Reasons reasons(Filter filter) throws IOException {
    Reasons reasons = storedReasons(filter);
    others.stream().filter(filter::matches).forEach(reasons::add);
    return reasons;
  }

  QueueCounts counts() throws IOException {
    QueueCounts counts = new QueueCounts(now, storedReasons(Filter.ANY), asOf);
    others.forEach(counts::add);
    for (MessageState state : states) {
      if (state.isShelved()) {
        counts.add(
            state,
            rows.db()
                .query(
                    "SELECT count(*) FROM file WHERE state = ?",
                    row -> row.getLong(1),
                    state.name())
                .get(0));
      } else if (state != MessageState.SCHEDULED) {
        for (Priority priority : Priority.values()) {
          countScheduled(counts, state, priority);
          for (int age = 0; age <= QueueCounts.AGES.size(); age++) {
            countAged(counts, state, priority, age);
          }
        }
      }
    }
    return counts;
  }

  private void countScheduled(QueueCounts counts, MessageState state, Priority priority)
      throws IOException {
    rows.db()
        .visit(
            "SELECT count(*), min(send_at) FROM file INDEXED BY by_age WHERE state = ? AND priority"
                + " = ? AND since > ?3 AND send_at > ?3",
            row -> {
              if (row.getLong(1) > 0) {
                counts.add(MessageState.SCHEDULED, row.getLong(1));
                counts.addDue(priority, FileRows.ofMicros(row.getLong(2)));
              }
              return false;
            },
            state.name(),
            priority.name(),
            FileRows.micros(now));
  }

  private void countAged(QueueCounts counts, MessageState state, Priority priority, int age)
      throws IOException {
    List<Duration> ends = QueueCounts.AGES;
    rows.db()
        .visit(
            "SELECT count(*), min(since), count(due_at), min(due_at) FROM file INDEXED BY by_age"
                + " WHERE state = ? AND priority = ? AND since > ? AND since <= ? AND send_at <= ?",
            row -> {
              long count = row.getLong(1);
              if (count > 0) {
                counts.add(state, count);
                counts.addAged(priority, FileRows.ofMicros(row.getLong(2)), count);
              }
              if (row.getLong(3) > 0) {
                counts.addDue(priority, FileRows.ofMicros(row.getLong(4)));
              }
              if (row.getLong(3) < count) {
                counts.addDue(priority, null);
              }
              return false;
            },
            state.name(),
            priority.name(),
            age == ends.size() ? Long.MIN_VALUE : FileRows.micros(now.minus(ends.get(age))),
            age == 0 ? Long.MAX_VALUE : FileRows.micros(now.minus(ends.get(age - 1))),
            FileRows.micros(now));
  }

  private Reasons storedReasons(Filter filter) throws IOException {
    Set<MessageState> withReason = EnumSet.copyOf(states);
    withReason.remove(MessageState.SCHEDULED);
    Where where = new Where(withReason, filter, now);
    Reasons reasons = new Reasons(asOf);
    // Beside min(), SQLite takes the other columns from the row that has the least.
    rows.db()
        .visit(
            "SELECT state, reason, count, kind, modified FROM file JOIN (SELECT key, count(*) AS"
                + " count, min(modified) FROM file "
                + (filter.isNarrow() ? "NOT INDEXED" : "INDEXED BY by_reason")
                + where.sql()
                + " AND kind IS NOT NULL GROUP BY kind ORDER BY count DESC LIMIT "
                + Reasons.MOST_KINDS
                + ") USING (key)",
            row -> {
              reasons.add(
                  new Reasons.Reason(
                      MessageState.valueOf(row.getString(1)).label(),
                      row.getString(2),
                      row.getLong(3),
                      row.getString(4)),
                  row.getLong(5));
              return true;
            },
            where.values());
    return reasons;
  }

  /** Files that are asked for by name or id and have no row yet, as just after {@code enqueue}. */
  private List<StoredMessage> named(Filter filter) throws IOException {
    Set<FileName> names = new HashSet<>();
    for (String typed : filter.query() == null ? filter.names() : Set.of(filter.query().text())) {
      FileName name = FileName.typed(typed);
      if (typed.matches("[^/\\x00]+")
          && name.byteLength() <= 255
          && QueueFolder.isMessageName(name)) {
        names.add(name);
      }
      if (typed.matches(FileName.ID)) {
        names.add(FileName.forNew(typed));
      }
    }
    List<StoredMessage> found = new ArrayList<>();
    for (Folder folder : Folder.values()) {
      for (FileName name : names) {
        if (asOf != null && folder.holdsAnyOf(states) && !rows.has(folder, name)) {
          rows.scan()
              .look(folder, name)
              .map(item -> item.at(now))
              .filter(item -> states.contains(item.state()))
              .ifPresent(found::add);
        }
      }
    }
    return found;
  }
}
