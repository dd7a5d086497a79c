package org.textspool.store;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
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
    add(pause, false);
  }

  /** As {@link #add(Pause)}, where it may be one that a team has set for itself. */
  public void add(Pause pause, boolean own) throws IOException {
    tx.update(
        "INSERT INTO pause VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (gateway, team) DO UPDATE"
            + " SET person = excluded.person, reason = excluded.reason, since = excluded.since,"
            + " own = excluded.own",
        requireNonNullElse(pause.gateway(), ""),
        requireNonNullElse(pause.team(), ""),
        pause.by(),
        pause.reason(),
        pause.since(),
        own);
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

  /** Whether the pause of this scope is one that its team has set. */
  public boolean isTeamsOwn(Pause scope) throws IOException {
    return tx.exists(
        "SELECT 1 FROM pause WHERE gateway = ? AND team = ? AND own = 1",
        requireNonNullElse(scope.gateway(), ""),
        requireNonNullElse(scope.team(), ""));
  }

  /** As a team may see them, or with an empty name all. A wider one's reason may tell of others. */
  public List<Pause> seenBy(String team) throws IOException {
    List<Pause> seen = new ArrayList<>();
    for (Pause pause : all()) {
      if (team.isEmpty() || team.equals(pause.team())) {
        seen.add(pause);
      } else if (pause.team() == null) {
        seen.add(new Pause(pause.gateway(), null, "an operator", "", pause.since()));
      }
    }
    return seen;
  }

  boolean covers(String gateway, String team) throws IOException {
    return !tx.isEmpty("pause") && all().stream().anyMatch(pause -> pause.covers(gateway, team));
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
