package org.textspool.store;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.textspool.events.HookStatus;

/** The hooks that the queue keeps events for, and how each is doing. */
public record HookTable(Transaction tx) {
  /** So that the status stays quick. */
  private static final int MOST_COUNTED = 1_000_000;

  /**
   * Starts a new hook at the present. A known one keeps the events that it still takes.
   *
   * @param types none stands for all
   */
  public void register(String name, List<String> types) throws IOException {
    String listed = types.isEmpty() ? "" : "," + String.join(",", types) + ",";
    int changed =
        tx.update(
            "INSERT INTO hook AS h (name, types) VALUES (?, ?) ON CONFLICT (name) DO UPDATE"
                + " SET types = excluded.types WHERE h.types <> excluded.types",
            name,
            listed);
    if (changed > 0 && !types.isEmpty()) {
      tx.update(
          "DELETE FROM outbox WHERE hook = ? AND state <> 'aside'"
              + " AND ? NOT LIKE '%,' || type || ',%'",
          name, listed);
    }
  }

  /** From now on it takes only this team's events, also of those that it has yet to take. */
  public void restrict(String name, String team) throws IOException {
    int changed =
        tx.update("UPDATE hook SET team = ? WHERE name = ? AND team <> ?", team, name, team);
    if (changed > 0 && !team.isEmpty()) {
      // Within a JSON text, quotes are escaped.
      tx.update(
          "DELETE FROM outbox WHERE hook = ? AND data NOT LIKE ?",
          name,
          "%\"team\":\"" + team + "\"%");
    }
  }

  public List<String> names() throws IOException {
    return tx.query("SELECT name FROM hook ORDER BY name", row -> row.text("name"));
  }

  /** By name. */
  public List<HookStatus> statuses(Instant now) throws IOException {
    return tx.query(
        """
        SELECT h.*,
          (SELECT count(*) FROM (SELECT 1 FROM outbox WHERE hook = h.name
            AND state IN ('new', 'refused') LIMIT ?) b) AS backlog,
          (SELECT count(*) FROM outbox WHERE hook = h.name AND state = 'aside') AS aside,
          (SELECT time FROM outbox WHERE hook = h.name AND state = 'new'
            ORDER BY due, seq LIMIT 1) AS oldest_new,
          (SELECT min(time) FROM outbox WHERE hook = h.name AND state = 'refused') AS oldest_refused
        FROM hook h ORDER BY name\
        """,
        row -> statusIn(row, now),
        MOST_COUNTED);
  }

  public Optional<HookStatus> status(String name, Instant now) throws IOException {
    return statuses(now).stream().filter(status -> status.name().equals(name)).findFirst();
  }

  /** Forgets a hook, and counts the events that go with it. */
  public int remove(String name) throws IOException {
    tx.update("DELETE FROM hook WHERE name = ?", name);
    tx.update("DELETE FROM dlr_request WHERE hook = ?", name);
    return tx.update("DELETE FROM outbox WHERE hook = ?", name);
  }

  /** Notes a try that failed. */
  public void failed(String name, String reason, Instant now) throws IOException {
    tx.update(
        "UPDATE hook SET failing = 1, error = ?, error_at = ? WHERE name = ?", reason, now, name);
  }

  /** Notes that events of this day were deleted before the hook had them. Days come in order. */
  public void lost(String name, LocalDate day) throws IOException {
    tx.update(
        "UPDATE hook SET lost_days = lost_days + 1, last_lost_day = ?"
            + " WHERE name = ? AND last_lost_day < ?",
        day.toEpochDay(),
        name,
        day.toEpochDay());
  }

  private static HookStatus statusIn(Row row, Instant now) throws SQLException {
    long backlog = row.number("backlog");
    long oldest =
        Math.min(
            requireNonNullElse(row.numberOrNull("oldest_new"), now.toEpochMilli()),
            requireNonNullElse(row.numberOrNull("oldest_refused"), now.toEpochMilli()));
    return new HookStatus(
        row.text("name"),
        backlog,
        backlog == MOST_COUNTED,
        Math.max(0, now.toEpochMilli() - oldest) / 1000,
        row.flag("failing") && backlog > 0,
        row.textOrNull("error"),
        row.timeOrNull("error_at"),
        row.number("aside"),
        row.number("lost_days"));
  }
}
