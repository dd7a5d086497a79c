package org.textspool.events;

import jakarta.json.JsonObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import org.textspool.message.Receipt;
import org.textspool.util.JsonText;

/**
 * A line of the {@link ReceiptLog}. It names no recipient and holds no text.
 *
 * @param time when it reached us
 */
public record StoredReceipt(Instant time, String gateway, Receipt receipt) {
  public static final String WORD = "receipt";

  /** Empty for a line that is torn, or is of another kind. */
  public static Optional<StoredReceipt> parse(String line) {
    return JsonText.parse(line)
        .filter(json -> WORD.equals(JsonText.text(json, "event")))
        .map(StoredReceipt::from);
  }

  public String toJson() {
    return JsonText.line(
        json -> {
          json.write("time", time.truncatedTo(ChronoUnit.MILLIS).toString()).write("event", WORD);
          JsonText.optional(json, "id", receipt.id());
          json.write("gateway", gateway)
              .write("state", receipt.state().name().toLowerCase(Locale.ROOT));
          JsonText.optional(json, "gatewayId", receipt.gatewayId());
          JsonText.optional(json, "reason", receipt.reason().isEmpty() ? null : receipt.reason());
          Receipt.Part part = receipt.part();
          if (part != null) {
            json.write("part", part.key()).write("parts", part.count());
          }
          if (!receipt.provesTaken()) {
            json.write("provesTaken", false);
          }
          if (receipt.unsubscribed()) {
            json.write("unsubscribed", true);
          }
        });
  }

  private static StoredReceipt from(JsonObject json) {
    String part = JsonText.text(json, "part");
    return new StoredReceipt(
        Instant.parse(json.getString("time")),
        json.getString("gateway"),
        new Receipt(
            JsonText.text(json, "id"),
            JsonText.text(json, "gatewayId"),
            Receipt.State.valueOf(json.getString("state").toUpperCase(Locale.ROOT)),
            json.getBoolean("provesTaken", true),
            json.getString("reason", ""),
            part == null ? null : new Receipt.Part(part, json.getInt("parts")),
            json.getBoolean("unsubscribed", false)));
  }
}
