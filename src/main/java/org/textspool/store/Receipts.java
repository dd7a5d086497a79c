package org.textspool.store;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.textspool.events.Event;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.MessageEvent;
import org.textspool.message.Receipt;

/**
 * Stores receipts, and turns them into {@code delivered} and {@code undelivered} events.
 *
 * <p>Guarantee: a message's receipts and its {@code sent} event may come in any order and any
 * number of times, and give each event once. Whichever comes last finds the others, in its own
 * transaction.
 */
public record Receipts(Transaction tx, HistoryPolicy policy) {
  private static final Duration KEPT = Duration.ofDays(7);

  /** Adds them all in one synced write. */
  public static void store(
      Database database, HistoryPolicy policy, String gateway, List<Receipt> receipts, Instant time)
      throws IOException {
    if (!receipts.isEmpty()) {
      database.change(
          Database.Durability.SYNCED,
          tx -> {
            for (Receipt receipt : receipts) {
              new Receipts(tx, policy).add(gateway, receipt, time);
            }
          });
    }
  }

  /**
   * @param time when it reached us
   */
  public void add(String gateway, Receipt receipt, Instant time) throws IOException {
    Optional<String> known = messageOf(gateway, receipt);
    String id = known.orElse(requireNonNullElse(receipt.id(), ""));
    if (receipt.id() != null && receipt.provesTaken()) {
      new Messages(tx).confirm(id, gateway, receipt.gatewayId());
    }
    if (receipt.unsubscribed()) {
      optOut(id, gateway, receipt.reason(), time);
    }
    Receipt.Part part = receipt.part();
    tx.update(
        "INSERT INTO receipt (time, message, gateway, gateway_id, state, proves_taken, reason,"
            + " part, parts, unsubscribed, gateway_key, matched) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?,"
            + " ?, ?, ?)",
        time,
        id,
        gateway,
        receipt.gatewayId(),
        receipt.state().name().toLowerCase(Locale.ROOT),
        receipt.provesTaken(),
        receipt.state() == Receipt.State.UNDELIVERED
            ? new Deliveries(tx).withoutEcho(id, receipt.reason())
            : "",
        part == null ? null : part.key(),
        part == null ? 0 : part.count(),
        receipt.unsubscribed(),
        GatewayIds.keyOf(receipt.gatewayId()),
        known.isPresent());
    conclude(id, time);
  }

  private Optional<String> messageOf(String gateway, Receipt receipt) throws IOException {
    String id = receipt.id() == null ? null : receipt.id().toLowerCase(Locale.ROOT);
    if (id != null
        && tx.exists(
            "SELECT 1 FROM delivery WHERE message = ? UNION ALL SELECT 1 FROM message WHERE id = ?"
                + " UNION ALL SELECT 1 FROM event WHERE message = ?",
            id,
            id,
            id)) {
      return Optional.of(id);
    }
    return receipt.gatewayId() == null
        ? Optional.empty()
        : new GatewayIds(tx, gateway).messageOf(receipt.gatewayId());
  }

  /** Deletes some of the rows that are past their time, and answers whether there may be more. */
  public boolean prune(Instant now) throws IOException {
    int receipts =
        tx.update(
            "DELETE FROM receipt WHERE seq IN (SELECT seq FROM receipt WHERE time < ? LIMIT 1000)",
            now.minus(KEPT));
    return new Deliveries(tx).prune(now) || receipts > 0;
  }

  void onSent(MessageEvent sent, MessageEvent.Request request) throws IOException {
    if (!new Deliveries(tx).expect(sent)) {
      return;
    }
    if (request.attempt() > 1) {
      // These may be about an earlier attempt, which the gateway turned down.
      tx.update(
          "DELETE FROM receipt WHERE message = ? AND state = 'undelivered' AND proves_taken = 0",
          sent.id());
    }
    if (request.gatewayId() != null) {
      new GatewayIds(tx, request.gateway()).adoptReceipts(sent.id(), request.gatewayId());
    }
    conclude(sent.id(), sent.time());
  }

  /** The message may be in flight, in doubt or long gone. A repeat undoes no operator's removal. */
  private void optOut(String id, String gateway, String reason, Instant time) throws IOException {
    Optional<Map.Entry<String, Instant>> sentTo =
        tx.first(
            """
            SELECT * FROM (SELECT recipient, left_at FROM message WHERE id = ?
              UNION ALL SELECT recipient, sent_at FROM delivery WHERE message = ?
              UNION ALL SELECT recipient, time FROM event WHERE message = ? AND attempt > 0) known
            WHERE recipient <> '' AND recipient NOT LIKE '%(erased)' AND left_at IS NOT NULL
              AND NOT EXISTS (SELECT 1 FROM receipt WHERE message = ? AND unsubscribed = 1)
            ORDER BY left_at DESC\
            """,
            row -> Map.entry(row.text("recipient"), row.time("left_at")), id, id, id, id);
    if (sentTo.isPresent()) {
      new OptOuts(tx, time)
          .unsubscribed(sentTo.get().getKey(), gateway, reason, sentTo.get().getValue());
    }
  }

  /** Adds the event that is due, if one is. A message with one part undelivered is undelivered. */
  private void conclude(String id, Instant time) throws IOException {
    Deliveries deliveries = new Deliveries(tx);
    Deliveries.Delivery delivery = deliveries.findOpen(id, time).orElse(null);
    if (delivery == null) {
      return;
    }
    List<Receipt> receipts =
        tx.query("SELECT * FROM receipt WHERE message = ? ORDER BY seq", Receipts::read, id);
    Receipt failure = inState(Receipt.State.UNDELIVERED, receipts).findFirst().orElse(null);
    boolean whole = inState(Receipt.State.DELIVERED, receipts).anyMatch(one -> one.part() == null);
    int segments = delivery.content().segments();
    MessageEvent event;
    if (failure != null) {
      if (failure.unsubscribed() && !delivery.content().to().isEmpty()) {
        // It may have come before anything told whose receipt it is.
        new OptOuts(tx, time)
            .unsubscribed(
                delivery.content().to(), delivery.gateway(), failure.reason(), delivery.sentAt());
      }
      // It may have come before the text's sketch was there.
      String reason = deliveries.withoutEcho(id, failure.reason());
      tx.update("UPDATE receipt SET reason = '' WHERE message = ?", id);
      event = delivery.event(Event.UNDELIVERED, time, failure.unsubscribed()).because(reason);
    } else if (delivery.state() == Event.SENT && (whole || hasAllParts(receipts, segments))) {
      event = delivery.event(Event.DELIVERED, time, false);
    } else {
      return;
    }
    // A phone that reports part by part can still report a failure.
    deliveries.markTold(event, failure == null && (!whole || segments > 1));
    new Events(tx, policy).add(event);
  }

  /** The gateway's count of the parts goes before ours. */
  private static boolean hasAllParts(List<Receipt> receipts, int segments) {
    int stated = 0;
    Set<String> arrived = new HashSet<>();
    for (Receipt receipt : receipts) {
      Receipt.Part part = receipt.part();
      stated = Math.max(stated, part == null ? 0 : part.count());
      if (part != null && receipt.state() == Receipt.State.DELIVERED) {
        arrived.add(part.key());
      }
    }
    return arrived.size() >= (stated > 0 ? stated : Math.max(1, segments));
  }

  private static Stream<Receipt> inState(Receipt.State state, List<Receipt> receipts) {
    return receipts.stream().filter(receipt -> receipt.state() == state);
  }

  private static Receipt read(Row row) throws SQLException {
    String part = row.textOrNull("part");
    return new Receipt(
        row.text("message"),
        row.textOrNull("gateway_id"),
        Receipt.State.valueOf(row.text("state").toUpperCase(Locale.ROOT)),
        row.flag("proves_taken"),
        row.text("reason"),
        part == null ? null : new Receipt.Part(part, row.count("parts")),
        row.flag("unsubscribed"));
  }
}
