package org.textspool.inbound;

import static java.util.Objects.requireNonNull;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.events.StoredReceipt;
import org.textspool.message.Receipt;
import org.textspool.spool.DeliveryTable;
import org.textspool.spool.Ledger;
import org.textspool.util.JsonText;

/**
 * Joins receipts to the messages that were sent, and tells of each final state once. One thread at
 * a time.
 *
 * <p>A message is forgotten as soon as nothing more can be said of it, so only the outstanding ones
 * take room. A repeat of its receipt then finds no message, and waits for one until its time is up.
 */
final class Deliveries {
  /** Networks give up on a message after three days, and gateways retry a callback for two. */
  static final Duration PATIENCE = Duration.ofDays(5);

  private static final Duration LATE_FAILURES = Duration.ofHours(24);
  private static final String LINK = "ourId";

  private final DeliveryTable table;
  private final Predicate<String> needsGatewayId;
  private final Listener listener;

  /** Hears of a final state. */
  interface Listener {
    void onFinal(String word, JsonObject sent, Delivery.@Nullable Failure failure)
        throws IOException;
  }

  /**
   * @param needsGatewayId whether the receipts of the gateway with this name may lack our id
   */
  Deliveries(DeliveryTable table, Predicate<String> needsGatewayId, Listener listener) {
    this.table = table;
    this.needsGatewayId = needsGatewayId;
    this.listener = listener;
  }

  void onSent(JsonObject line) throws IOException {
    long key = Ledger.keyOf(line.getString("id"));
    Instant time = Instant.parse(line.getString("time"));
    Delivery delivery = find(key).orElse(Delivery.heardOf(time)).sentAs(line);
    OptionalLong link = linkOf(line);
    if (link.isPresent()) {
      delivery = find(link.getAsLong()).map(delivery::with).orElse(delivery);
      table.put(
          link.getAsLong(),
          JsonText.line(json -> json.write(LINK, line.getString("id"))),
          time.plus(PATIENCE));
    }
    update(key, delivery, time);
  }

  void onReceipt(StoredReceipt stored) throws IOException {
    Receipt receipt = stored.receipt();
    Receipt.Part part = receipt.part();
    if (receipt.state() == Receipt.State.PASSING && (part == null || part.count() == 0)) {
      return;
    }
    long key;
    if (receipt.id() != null) {
      key = Ledger.keyOf(receipt.id());
    } else if (receipt.gatewayId() != null) {
      long link = Ledger.keyOf(stored.gateway(), receipt.gatewayId());
      key = table.get(link).map(json -> JsonText.text(json, LINK)).map(Ledger::keyOf).orElse(link);
    } else {
      return;
    }
    update(key, find(key).orElse(Delivery.heardOf(stored.time())).after(receipt), stored.time());
  }

  Optional<Delivery> find(long key) throws IOException {
    return table.get(key).filter(json -> !json.containsKey(LINK)).map(Delivery::from);
  }

  void keep(long key, Delivery delivery) {
    table.put(key, delivery.toJson(), delivery.since().plus(PATIENCE));
  }

  private void update(long key, Delivery delivery, Instant time) throws IOException {
    String word = delivery.news().orElse(null);
    if (word == null) {
      if (!delivery.told()) {
        keep(key, delivery);
      }
      return;
    }
    JsonObject sent = requireNonNull(delivery.sent());
    listener.onFinal(word, sent, delivery.failure());
    if (delivery.mayYetFail()) {
      table.put(key, delivery.asTold().toJson(), time.plus(LATE_FAILURES));
      return;
    }
    table.remove(key);
    OptionalLong link = linkOf(sent);
    if (link.isPresent()) {
      table.remove(link.getAsLong());
    }
  }

  private OptionalLong linkOf(JsonObject sent) {
    String gateway = sent.getString("gateway");
    String gatewayId = JsonText.text(sent, "gatewayId");
    return gatewayId != null && needsGatewayId.test(gateway)
        ? OptionalLong.of(Ledger.keyOf(gateway, gatewayId))
        : OptionalLong.empty();
  }
}
