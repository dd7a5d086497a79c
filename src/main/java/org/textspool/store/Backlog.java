package org.textspool.store;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Priority;

/** The waiting messages: which go next, and which wait for a time or a limit. */
public record Backlog(Transaction tx) {
  private static final String TIME_IS_UP =
      " FROM message WHERE state = 'waiting' AND due > 0 AND due <= ?"
          + " AND coalesce(deferred_by, '') <> ?";
  private static final String EXPIRED =
      " FROM message WHERE deadline <= ? AND state || '' = 'waiting' AND node IS NULL";

  /**
   * Which of the ready messages may go.
   *
   * @param lowest the lowest priority that is not in its quiet hours; null if all are
   * @param keyed whether those with a dedupKey may
   */
  public record Rules(@Nullable Priority lowest, boolean keyed, boolean ordered, Instant now) {}

  /** The messages of one team that have the same gateways to try. */
  public record Lane(String route, String team) {}

  /** A message that waits, and why; the reason may be empty. */
  public record Late(MessageRow row, String reason) {}

  /** Is offered messages in the order of sending. */
  public interface Taker {
    /** Answers whether it has this revision already, which spares reading the row. */
    boolean keep(String id, long revision);

    void take(MessageRow row);

    /** In place of a message that stands behind another of this line. */
    void heldUp(long line);
  }

  /** The lanes of the messages that are so due, found without reading past the first of each. */
  public List<Lane> lanes(long due) throws IOException {
    String from = "SELECT route, team FROM message WHERE state = 'waiting' AND due = ? AND route ";
    String first = " ORDER BY route, team LIMIT 1";
    List<Lane> lanes = new ArrayList<>();
    Optional<Lane> next = tx.first(from + ">= ''" + first, Backlog::laneOf, due);
    while (next.isPresent()) {
      Lane lane = next.get();
      lanes.add(lane);
      next =
          tx.first(
              from + "= ? AND team > ?" + first, Backlog::laneOf, due, lane.route(), lane.team());
      next =
          next.isPresent()
              ? next
              : tx.first(from + "> ?" + first, Backlog::laneOf, due, lane.route());
    }
    return lanes;
  }

  /**
   * Offers a lane's new messages or its retries, the most urgent and then the oldest first.
   *
   * @return how many it has looked at
   */
  public int offer(Lane lane, boolean retries, Rules rules, int offset, int most, Taker taker)
      throws IOException {
    Priority lowest = lane.route().isEmpty() ? Priority.LOW : rules.lowest();
    AtomicInteger offered = new AtomicInteger();
    tx.visit(
        "SELECT m.*, CASE WHEN line IS NOT NULL AND "
            + Lines.IS_BEHIND
            + " THEN 1 ELSE 0 END AS behind FROM message m WHERE state = 'waiting' AND due = 0 AND"
            + " route = ? AND team = ? AND (requests > 0) = (? = 1) AND priority <= ? AND node IS"
            + " NULL AND confirmed = 0 AND (key_hash IS NULL OR ? = 1) ORDER BY priority,"
            + " queued_at, file LIMIT ? OFFSET ?",
        row -> {
          if (row.flag("behind")) {
            taker.heldUp(row.number("line"));
          } else if (!taker.keep(row.text("id"), row.number("revision"))) {
            taker.take(MessageColumns.read(row));
          }
          return offered.incrementAndGet() < most;
        },
        rules.ordered(),
        rules.now(),
        lane.route(),
        lane.team(),
        retries,
        lowest == null ? -1 : MessageColumns.rankOf(lowest),
        rules.keyed(),
        most,
        offset);
    return offered.get();
  }

  /**
   * Whether {@link #wake} has anything to do.
   *
   * @param notDeferredBy a node whose deferred messages are left for another run, if any
   */
  public boolean isAnyToWake(Instant now, @Nullable String notDeferredBy) throws IOException {
    return tx.exists("SELECT 1" + TIME_IS_UP + " LIMIT 1", now, orNobody(notDeferredBy))
        || tx.exists("SELECT 1" + EXPIRED + " LIMIT 1", now);
  }

  /** Makes ready some of the messages whose time has come, and some that have expired. */
  public void wake(Instant now, @Nullable String notDeferredBy) throws IOException {
    tx.update(
        "UPDATE message SET due = 0, kept_by = NULL, kept_until = NULL WHERE id IN (SELECT id"
            + TIME_IS_UP
            + " LIMIT 2000)",
        now,
        orNobody(notDeferredBy));
    for (MessageRow row :
        tx.query("SELECT *" + EXPIRED + " LIMIT 500", MessageColumns::read, now)) {
      new Messages(tx).save(row.with(row.plan().withoutRequest()));
    }
  }

  /** Without a limit's name, it merely is not looked at before that time. */
  public void keepBack(String id, @Nullable String limit, Instant until) throws IOException {
    tx.update(
        "UPDATE message SET due = ?, kept_by = ?, kept_until = ? WHERE id = ?",
        until,
        limit,
        until,
        id);
  }

  /** Has each wait until its time, so that it stands in nobody's way, unless it has changed. */
  public void postpone(Map<MessageRow, Instant> times) throws IOException {
    for (Map.Entry<MessageRow, Instant> each : times.entrySet()) {
      tx.update(
          "UPDATE message SET due = ?, kept_until = ? WHERE id = ? AND revision = ? AND +due = 0"
              + " AND state || '' = 'waiting'",
          each.getValue(),
          each.getValue(),
          each.getKey().id(),
          each.getKey().revision());
    }
  }

  /**
   * Keeps back all that are ready and have more segments than are left, but for high priority.
   *
   * @param team empty for every message
   */
  public void keepBackOver(String team, long segments, String limit, Instant until)
      throws IOException {
    tx.update(
        "UPDATE message SET due = ?, kept_by = ?, kept_until = ? WHERE state = 'waiting'"
            + " AND due <= 0 AND route <> '' AND ? IN ('', team) AND priority > 0 AND segments > ?",
        until,
        limit,
        until,
        team,
        segments);
  }

  /** Has what one limit keeps back looked at afresh. */
  public void reopen(String limit) throws IOException {
    tx.update(
        "UPDATE message SET due = 0, kept_by = NULL, kept_until = NULL WHERE kept_by = ?", limit);
  }

  /** The same for every limit and line, since a new run's settings may differ. */
  public void reopenAll() throws IOException {
    tx.update(
        "UPDATE message SET due = 0, kept_by = NULL, kept_until = NULL WHERE kept_by IS NOT NULL");
    tx.update("UPDATE message SET due = 0 WHERE state = 'waiting' AND due = -1");
  }

  /**
   * Gives each message that a limit keeps back with that limit, and answers whether there was any.
   */
  public boolean forEachKeptBack(BiConsumer<MessageRow, String> action) throws IOException {
    AtomicBoolean any = new AtomicBoolean();
    tx.visit(
        "SELECT * FROM message WHERE kept_by IS NOT NULL",
        row -> {
          action.accept(MessageColumns.read(row), row.text("kept_by"));
          any.set(true);
          return true;
        });
    return any.get();
  }

  /** Those that wait for a time, or behind one that does, or for the end of quiet hours. */
  public long countNotDue(@Nullable Priority lowest) throws IOException {
    return tx.number(
        "SELECT count(*) FROM message WHERE state = 'waiting' AND due < ?"
            + " AND (due <> 0 OR priority > ?)",
        MessageColumns.NEVER,
        lowest == null ? -1 : MessageColumns.rankOf(lowest));
  }

  /** The oldest message of high priority that a limit keeps back, or that was due before then. */
  public Optional<Late> lateUrgent(Instant then) throws IOException {
    return tx.first(
        "SELECT * FROM message WHERE priority = 0 AND state || '' = 'waiting' AND (kept_by || '' <>"
            + " '' OR queued_at / 1000000 < ? AND coalesce(send_at, 0) < ?) ORDER BY queued_at"
            + " LIMIT 1",
        row ->
            new Late(
                MessageColumns.read(row),
                requireNonNullElse(row.textOrNull("kept_by"), row.text("reason"))),
        then,
        then);
  }

  /** Those that wait for another try. */
  public long countDeferred() throws IOException {
    return tx.number(
        "SELECT count(*) FROM message WHERE retry_at IS NOT NULL AND state || '' = 'waiting'");
  }

  /** In any but the paused lanes. */
  public boolean isAnyDeferredOrKeptBack(Predicate<Lane> paused) throws IOException {
    AtomicBoolean any = new AtomicBoolean();
    tx.visit(
        "SELECT route, team FROM message WHERE retry_at IS NOT NULL AND state || '' = 'waiting'"
            + " UNION ALL SELECT route, team FROM message WHERE kept_by IS NOT NULL",
        row -> {
          any.set(!paused.test(laneOf(row)));
          return !any.get();
        });
    return any.get();
  }

  /** The messages in these lanes that wait for no time and no limit. */
  public long countReady(Predicate<Lane> chosen) throws IOException {
    long count = 0;
    for (Lane lane : lanes(0).stream().filter(chosen).toList()) {
      count +=
          tx.number(
              "SELECT count(*) FROM message WHERE state = 'waiting' AND due = 0 AND route = ?"
                  + " AND team = ?",
              lane.route(),
              lane.team());
    }
    return count;
  }

  private static Lane laneOf(Row row) throws SQLException {
    return new Lane(row.text("route"), row.text("team"));
  }

  private static String orNobody(@Nullable String node) {
    return requireNonNullElse(node, "nobody");
  }
}
