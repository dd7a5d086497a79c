package org.textspool.upgrade;

import static java.util.Objects.requireNonNullElse;

import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Transaction;
import org.textspool.util.JsonText;

/** The counters, what the pacer had learnt, and the counts of executions. */
final class StatusImport {
  private final Importer importer;

  /** By the kind of event and the gateway. */
  private final Map<List<String>, Long> totals = new HashMap<>();

  private long sent;
  private Instant lastSuccess = Instant.EPOCH;

  StatusImport(Importer importer) {
    this.importer = importer;
  }

  void run() throws IOException {
    QueueLayout layout = importer.layout();
    importer.object(
        layout.state("pulse"),
        status -> {
          sent += JsonText.number(status, "sentBefore");
          count(status, "attempts", "attemptsBefore");
          keepPace(status);
        });
    importer.files(
        "nodes",
        node -> importer.object(node.resolve(".pulse"), status -> count(status, "attempts")));
    importer.object(
        layout.state("deliveries/progress.json"),
        progress ->
            progress.getJsonObject("counts").forEach((gateway, counts) -> add(gateway, counts)));
    importer.write(this::storeCounters);
    importer.files(
        "running",
        file ->
            importer.object(
                file,
                counts ->
                    importer.update(
                        "INSERT INTO execution_counts VALUES (?, ?, ?, ?)",
                        Importer.nameOf(file),
                        counts.getString("owner"),
                        Instant.parse(counts.getString("time")),
                        counts.toString())));
    importer.files(
        "ended",
        file ->
            importer.object(
                file,
                run ->
                    importer.update(
                        "INSERT INTO execution_counts VALUES (?, NULL, ?, ?) ON CONFLICT DO"
                            + " NOTHING",
                        Instant.parse(run.getString("started")).getEpochSecond()
                            + "-"
                            + run.get("execution"),
                        Instant.parse(run.getString("started")),
                        run.toString())));
  }

  private void count(JsonObject status, String... members) {
    sent += JsonText.number(status, "sent");
    lastSuccess =
        Collections.max(
            List.of(
                lastSuccess,
                requireNonNullElse(JsonText.instant(status, "lastSuccess"), lastSuccess)));
    for (JsonObject gateway : status.getJsonArray("gateways").getValuesAs(JsonObject.class)) {
      for (String member : members) {
        add(gateway.getString("name"), gateway.getOrDefault(member, JsonValue.EMPTY_JSON_OBJECT));
      }
    }
  }

  private void add(String gateway, JsonValue counts) {
    for (String kind : counts.asJsonObject().keySet()) {
      totals.merge(List.of(kind, gateway), JsonText.number(counts.asJsonObject(), kind), Long::sum);
    }
  }

  /**
   * The history forgets and the old counters lost at each kill, so the higher of the two counts.
   */
  private void storeCounters(Transaction tx) throws IOException {
    for (Map.Entry<List<String>, Long> total : totals.entrySet()) {
      tx.update(
          "INSERT INTO counter AS c VALUES (?, ?, ?, ?, '') ON CONFLICT (kind, gateway, team) DO"
              + " UPDATE SET total = excluded.total WHERE c.total < excluded.total",
          total.getKey().get(0),
          total.getKey().get(1),
          total.getValue(),
          lastSuccess);
    }
    // The oldest queues did not count by gateway.
    long missing = sent - tx.number("SELECT sum(total) FROM counter WHERE kind = 'sent'");
    if (missing > 0) {
      tx.update("INSERT INTO counter VALUES ('sent', '', ?, ?, '')", missing, lastSuccess);
    }
  }

  private void keepPace(JsonObject status) throws IOException {
    importer.update(
        "INSERT INTO node_status (node, running, written, sent, problem) VALUES (?, ?, ?, 0, ?)",
        OldClaims.NODE,
        status.getBoolean("running"),
        requireNonNullElse(JsonText.instant(status, "heartbeat"), lastSuccess),
        JsonText.text(status, "problem"));
    int place = 0;
    for (JsonObject gateway : status.getJsonArray("gateways").getValuesAs(JsonObject.class)) {
      importer.update(
          "INSERT INTO gateway VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          OldClaims.NODE,
          place++,
          gateway.getString("name"),
          gateway.get("perSecond") instanceof JsonNumber rate ? rate.doubleValue() : null,
          gateway.getInt("concurrency"),
          gateway.getString("why"),
          JsonText.instant(gateway, "quietUntil"),
          JsonText.instant(gateway, "downSince"),
          JsonText.text(gateway, "downFor"),
          JsonText.instant(gateway, "upSince"),
          gateway.getOrDefault("learnt", JsonValue.EMPTY_JSON_OBJECT).toString());
    }
  }
}
