package org.textspool.store;

import java.io.IOException;
import java.time.Instant;
import org.textspool.events.EventTypes;

/** Tells hooks of a gateway's outage once, however many runs or nodes see it. */
public record Outages(Transaction tx) {
  /** Without a hook nothing is noted, so that one which is added during the outage hears of it. */
  public void down(String gateway, String reason, Instant now) throws IOException {
    if (tx.exists("SELECT 1 FROM hook") && note(gateway, reason)) {
      post(EventTypes.GATEWAY_DOWN, gateway, reason, now);
    }
  }

  /** Does nothing unless it was down. The event has the reason for which it had been. */
  public void up(String gateway, Instant now) throws IOException {
    for (String reason :
        tx.query(
            "DELETE FROM outage WHERE gateway = ? RETURNING reason",
            row -> row.text("reason"),
            gateway)) {
      post(EventTypes.GATEWAY_UP, gateway, reason, now);
    }
  }

  /** Marks an outage as told, and answers whether it is a new one. */
  public boolean note(String gateway, String reason) throws IOException {
    return 0
        < tx.update("INSERT INTO outage VALUES (?, ?) ON CONFLICT DO NOTHING", gateway, reason);
  }

  private void post(String word, String gateway, String reason, Instant now) throws IOException {
    new Outbox(tx).post(word, now, json -> json.write("gateway", gateway).write("reason", reason));
  }
}
