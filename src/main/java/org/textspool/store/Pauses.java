package org.textspool.store;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.textspool.events.EventTypes;
import org.textspool.message.Pause;

/** The pauses in force. Hooks hear of each change. */
public record Pauses(Transaction tx) {
  /** The widest first. */
  public List<Pause> all() throws IOException {
    return tx.query("SELECT * FROM pause ORDER BY team, gateway", Pauses::read);
  }

  /** Takes the place of an earlier one of the same scope. */
  public void add(Pause pause) throws IOException {
    tx.update(
        "INSERT INTO pause VALUES (?, ?, ?, ?, ?) ON CONFLICT (gateway, team) DO UPDATE"
            + " SET person = excluded.person, reason = excluded.reason, since = excluded.since",
        requireNonNullElse(pause.gateway(), ""),
        requireNonNullElse(pause.team(), ""),
        pause.by(),
        pause.reason(),
        pause.since());
    new Outbox(tx).post(EventTypes.PAUSED, pause.since(), pause::writeTo);
  }

  /**
   * Ends the pause of just this scope, and answers whether there was one.
   *
   * @param end who ends it, why and when
   */
  public boolean remove(Pause end) throws IOException {
    Instant since =
        tx.first(
                "DELETE FROM pause WHERE gateway = ? AND team = ? RETURNING since",
                row -> row.time("since"),
                requireNonNullElse(end.gateway(), ""),
                requireNonNullElse(end.team(), ""))
            .orElse(null);
    if (since != null) {
      Pause ended = new Pause(end.gateway(), end.team(), end.by(), end.reason(), since);
      new Outbox(tx).post(EventTypes.RESUMED, end.since(), ended::writeTo);
    }
    return since != null;
  }

  /** The node of each request under way that this pause would have stopped. */
  public List<String> sendersUnder(Pause pause) throws IOException {
    return tx.query(
        "SELECT node FROM message WHERE state = 'sending' AND ? IN ('', gateway) AND ? IN ('',"
            + " team)",
        row -> row.text("node"),
        requireNonNullElse(pause.gateway(), ""),
        requireNonNullElse(pause.team(), ""));
  }

  private static Pause read(Row row) throws SQLException {
    String gateway = row.text("gateway");
    String team = row.text("team");
    return new Pause(
        gateway.isEmpty() ? null : gateway,
        team.isEmpty() ? null : team,
        row.text("person"),
        row.text("reason"),
        row.time("since"));
  }
}
