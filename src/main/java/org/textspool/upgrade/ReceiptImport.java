package org.textspool.upgrade;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.MessageEvent;
import org.textspool.message.Receipt;
import org.textspool.store.Deliveries;
import org.textspool.store.Receipts;
import org.textspool.util.JsonText;

/** Takes the stored receipts in again. They give only the events that are still missing. */
record ReceiptImport(Importer importer, HistoryPolicy history) {
  void run() throws IOException {
    // The history may be off, or shorter than the wait for a receipt.
    LedgerImport.read(
        importer,
        "deliveries/outstanding",
        (key, keepUntil, text) -> importer.parse("a delivery", text, this::outstanding));
    for (Path file : importer.dailyFiles("receipts")) {
      importer.objects(file, this::receipt);
    }
    // A proof may be older than the oldest receipt that was kept.
    importer.files("proofs", file -> importer.object(file, this::receipt));
  }

  private void outstanding(JsonObject delivery) throws IOException {
    if (delivery.get("sent") instanceof JsonObject line) {
      Instant since = Instant.ofEpochMilli(JsonText.number(delivery, "since"));
      MessageEvent sent = HistoryImport.eventOf(line, since);
      MessageEvent told = HistoryImport.eventOf(JsonText.with(line, "event", "delivered"), since);
      importer.write(
          tx -> {
            if (new Deliveries(tx).expect(sent) && delivery.getBoolean("told", false)) {
              new Deliveries(tx).markTold(told, true);
            }
          });
    }
  }

  private void receipt(JsonObject json) throws IOException {
    String part = JsonText.text(json, "part");
    Receipt receipt =
        new Receipt(
            JsonText.text(json, "id"),
            JsonText.text(json, "gatewayId"),
            Receipt.State.valueOf(json.getString("state").toUpperCase(Locale.ROOT)),
            json.getBoolean("provesTaken", true),
            json.getString("reason", ""),
            part == null ? null : new Receipt.Part(part, json.getInt("parts")),
            json.getBoolean("unsubscribed", false));
    String gateway = json.getString("gateway");
    Instant time = Instant.parse(json.getString("time"));
    importer.write(tx -> new Receipts(tx, history).add(gateway, receipt, time));
  }
}
