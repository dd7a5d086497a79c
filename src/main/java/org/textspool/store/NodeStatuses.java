package org.textspool.store;

import jakarta.json.JsonNumber;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.textspool.message.Outage;
import org.textspool.pacing.Pace;
import org.textspool.util.JsonText;

/** What the senders have said of themselves and of their gateways. */
public record NodeStatuses(Transaction tx) {
  /** A status with the token of its node. */
  public record Entry(String node, Instant written, NodeStatus status) {}

  /** Replaces the node's own, and those of the nodes that have gone. */
  public void put(String node, Instant now, NodeStatus status) throws IOException {
    for (String table : List.of("gateway", "node_status")) {
      tx.update(
          "DELETE FROM "
              + table
              + " WHERE node = ? OR node NOT IN (SELECT token FROM node WHERE evicted = 0)",
          node);
    }
    tx.update(
        "INSERT INTO node_status VALUES (?, ?, ?, ?, ?, ?, ?)",
        node,
        status.running(),
        now,
        status.sent(),
        status.problem(),
        status.quietHoursEnd(),
        status.oldestDue());
    int place = 0;
    for (GatewayStatus gateway : status.gateways()) {
      Outage outage = gateway.outage();
      tx.update(
          "INSERT INTO gateway VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          node,
          place++,
          gateway.name(),
          gateway.pace().perSecond(),
          gateway.pace().concurrency(),
          gateway.pace().why(),
          gateway.quietUntil(),
          outage == null ? null : outage.since(),
          outage == null ? null : outage.reason(),
          gateway.upSince(),
          JsonText.line(json -> gateway.learnt().forEach(json::write)));
    }
  }

  /** The newest first. */
  public List<Entry> all() throws IOException {
    Map<String, List<GatewayStatus>> gateways = new HashMap<>();
    tx.visit(
        // An outage that an earlier process saw goes on until the gateway takes a message.
"""
SELECT g.*, o.since AS outage_since, o.reason AS outage_for FROM gateway g
LEFT JOIN outage o ON o.gateway = g.name AND o.ended IS NULL AND NOT EXISTS
  (SELECT 1 FROM counter c WHERE c.kind = 'sent' AND c.gateway = g.name AND c.latest > o.since)
ORDER BY place\
""",
        row ->
            gateways
                .computeIfAbsent(row.text("node"), node -> new ArrayList<>())
                .add(gatewayIn(row)));
    return tx.query(
        "SELECT * FROM node_status ORDER BY written DESC",
        row ->
            new Entry(
                row.text("node"),
                row.time("written"),
                new NodeStatus(
                    row.flag("running"),
                    row.number("sent"),
                    row.textOrNull("problem"),
                    row.timeOrNull("quiet_hours_end"),
                    row.timeOrNull("oldest_due"),
                    gateways.getOrDefault(row.text("node"), List.of()))));
  }

  /**
   * The status that a new sender goes on from. In a group, a running one may be a living node's.
   */
  public static NodeStatus predecessorIn(Store store) throws IOException {
    return store.database().read(tx -> new NodeStatuses(tx).all()).stream()
        .map(Entry::status)
        .filter(status -> !status.running() || !store.isShared())
        .findFirst()
        .orElse(NodeStatus.NONE);
  }

  private static GatewayStatus gatewayIn(Row row) throws SQLException {
    Instant downSince =
        row.timeOrNull(row.timeOrNull("outage_since") == null ? "down_since" : "outage_since");
    String cause = row.textOrNull("down_for") == null ? "outage_for" : "down_for";
    Map<String, Double> learnt = new TreeMap<>();
    JsonText.parse(row.text("learnt"))
        .orElse(JsonValue.EMPTY_JSON_OBJECT)
        .forEach((name, value) -> learnt.put(name, ((JsonNumber) value).doubleValue()));
    return new GatewayStatus(
        row.text("name"),
        new Pace(
            row.value("per_second") instanceof Number rate ? rate.doubleValue() : null,
            row.count("concurrency"),
            row.text("why")),
        row.timeOrNull("quiet_until"),
        downSince == null ? null : new Outage(downSince, row.text(cause)),
        row.timeOrNull("up_since"),
        learnt);
  }
}
