package org.textspool.store;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.textspool.events.EventTypes;

/** Keeps a gateway's outage, and tells hooks of it once, however many runs or nodes see it. */
public record Outages(Transaction tx) {
  /** Without a hook it stays untold, so that one which is added during the outage hears of it. */
  public void down(String gateway, String reason, Instant now) throws IOException {
    tx.update("DELETE FROM outage WHERE gateway = ? AND ended IS NOT NULL", gateway);
    tx.update(
        "INSERT INTO outage (gateway, reason, since) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        gateway,
        reason,
        now);
    if (tx.exists("SELECT 1 FROM hook")
        && tx.update(
                "UPDATE outage SET told = 1, reason = ? WHERE gateway = ? AND told = 0",
                reason,
                gateway)
            > 0) {
      post(EventTypes.GATEWAY_DOWN, gateway, reason, now);
    }
  }

  /** Does nothing unless it was down. The event has the reason for which it had been. */
  public void up(String gateway, Instant now) throws IOException {
    tx.update("UPDATE outage SET ended = ? WHERE gateway = ? AND ended IS NULL", now, gateway);
    for (String reason :
        tx.query(
            "UPDATE outage SET told = 0 WHERE gateway = ? AND told = 1 RETURNING reason",
            row -> row.text("reason"),
            gateway)) {
      post(EventTypes.GATEWAY_UP, gateway, reason, now);
    }
  }

  /** When the gateway came back from its last outage. */
  public Optional<Instant> endOf(String gateway) throws IOException {
    return tx.first(
        "SELECT ended FROM outage WHERE gateway = ? AND ended IS NOT NULL",
        row -> row.time("ended"),
        gateway);
  }

  /** Marks an outage as told, and answers whether it is a new one. */
  public boolean note(String gateway, String reason) throws IOException {
    return 0
        < tx.update(
            "INSERT INTO outage (gateway, reason, told) VALUES (?, ?, 1) ON CONFLICT DO NOTHING",
            gateway,
            reason);
  }

  private void post(String word, String gateway, String reason, Instant now) throws IOException {
    new Outbox(tx).post(word, now, json -> json.write("gateway", gateway).write("reason", reason));
  }
}
