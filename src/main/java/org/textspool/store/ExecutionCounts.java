package org.textspool.store;

import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.util.JsonText;

/**
 * What no job repository can tell: the counts of an execution that is running or was killed, and to
 * a server, the command line's latest executions.
 */
public record ExecutionCounts(Transaction tx) {
  private static final int UNFINISHED_KEPT = 1000;
  private static final int ENDED_KEPT = 20;

  /** The last counts of an execution, with the token of the node that ran it. */
  public record Unfinished(String node, Instant written, JsonObject counts) {}

  public void put(String execution, @Nullable String node, Instant now, String json)
      throws IOException {
    tx.update("DELETE FROM execution_counts WHERE execution = ?", execution);
    tx.update("INSERT INTO execution_counts VALUES (?, ?, ?, ?)", execution, node, now, json);
  }

  public void removeOf(String node) throws IOException {
    tx.update("DELETE FROM execution_counts WHERE node = ?", node);
  }

  public void prune() throws IOException {
    String allButNewest =
        "DELETE FROM execution_counts WHERE node IS %s AND execution NOT IN (SELECT execution FROM"
            + " execution_counts WHERE node IS %1$s ORDER BY written DESC LIMIT ?)";
    tx.update(allButNewest.formatted("NOT NULL"), UNFINISHED_KEPT);
    tx.update(allButNewest.formatted("NULL"), ENDED_KEPT);
  }

  public Optional<Unfinished> unfinished(String execution) throws IOException {
    return tx.first(
        "SELECT * FROM execution_counts WHERE execution = ? AND node IS NOT NULL",
        row -> new Unfinished(row.text("node"), row.time("written"), jsonIn(row)),
        execution);
  }

  /** The newest first. */
  public List<JsonObject> ended() throws IOException {
    return tx.query(
        "SELECT json FROM execution_counts WHERE node IS NULL ORDER BY written DESC, execution"
            + " DESC",
        ExecutionCounts::jsonIn);
  }

  private static JsonObject jsonIn(Row row) throws SQLException {
    return JsonText.parse(row.text("json")).orElse(JsonValue.EMPTY_JSON_OBJECT);
  }
}
