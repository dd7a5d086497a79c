package org.textspool.inbound;

import jakarta.json.JsonObject;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.events.DeliveryProgress;
import org.textspool.events.Event;
import org.textspool.events.EventLog;
import org.textspool.events.Follower;
import org.textspool.events.HistoryLine;
import org.textspool.events.StoredLine;
import org.textspool.events.StoredReceipt;
import org.textspool.spool.DeliveryTable;
import org.textspool.spool.Ledger;
import org.textspool.util.JsonText;

/**
 * Follows the history and the stored receipts, and adds {@code delivered} and {@code undelivered}
 * to the history. For the one process that has the right to; its threads take turns.
 *
 * <p>Guarantee: each event is written once, also across a kill. The events, the table and the
 * cursor are synced in that order. What came after the cursor is worked through again, and the
 * events that the history has gained since are not repeated.
 */
final class ReceiptFollower implements Closeable {
  private static final int LINES_IN_A_STEP = 500;
  private static final int MOST_UNCOMMITTED = 10_000;
  private static final String ASKED = "\"" + HistoryLine.RECEIPT_ASKED + "\":true";

  private final Path state;
  private final EventLog history;
  private final Clock clock;
  private final DeliveryTable table;
  private final Deliveries deliveries;
  private final Follower follower;
  private final Set<Long> toldAlready = new HashSet<>();
  private DeliveryProgress progress;
  private boolean moved;
  private boolean closed;

  ReceiptFollower(Path state, EventLog history, Clock clock, Predicate<String> needsGatewayId)
      throws IOException {
    this.state = state;
    this.history = history;
    this.clock = clock;
    this.table =
        new DeliveryTable(DeliveryProgress.folderIn(state), clock, DeliveryTable.MOST_KEYS);
    this.deliveries = new Deliveries(table, needsGatewayId, this::tell);
    Map<String, Long> beginning =
        Follower.before(
            state, LocalDate.ofInstant(clock.instant().minus(Deliveries.PATIENCE), ZoneOffset.UTC));
    this.progress =
        DeliveryProgress.read(state)
            .orElse(new DeliveryProgress(beginning, beginning, new HashMap<>()));
    this.follower = Follower.withReceipts(state, progress.cursor(), clock);
    Follower since = new Follower(state, progress.toldFrom(), clock);
    for (Optional<StoredLine> next = since.next(); next.isPresent(); next = since.next()) {
      StoredLine line = next.get();
      if (line.isReceipt()) {
        toldAlready.add(Ledger.keyOf(line.word(), HistoryLine.idIn(line.text())));
      }
    }
  }

  /** Answers whether there is more to do at once. */
  synchronized boolean step() throws IOException {
    for (int i = 0; i < LINES_IN_A_STEP; i++) {
      StoredLine line = follower.next().orElse(null);
      if (line == null) {
        toldAlready.clear();
        return false;
      }
      moved = true;
      take(line);
    }
    if (table.uncommitted() > MOST_UNCOMMITTED) {
      commit();
    }
    return true;
  }

  synchronized void commit() throws IOException {
    if (moved || table.uncommitted() > 0) {
      history.flush();
      Map<String, Long> cursor = follower.durableCursor();
      table.commit();
      progress =
          new DeliveryProgress(
              cursor,
              toldAlready.isEmpty() ? Follower.present(state) : progress.toldFrom(),
              progress.counts());
      progress.save(state);
      moved = false;
    }
  }

  /** Handles for {@link #askAbout}. */
  synchronized long[] outstanding() throws IOException {
    if (closed) {
      return new long[0];
    }
    commit();
    return table.keys();
  }

  /** The members of its {@code sent} line, if it passes the test. It then counts as asked about. */
  synchronized Optional<JsonObject> askAbout(long key, Predicate<Delivery> isDue)
      throws IOException {
    Optional<Delivery> due =
        closed
            ? Optional.empty()
            : deliveries.find(key).filter(found -> found.sent() != null).filter(isDue);
    due.ifPresent(delivery -> deliveries.keep(key, delivery.asked(clock.instant())));
    return due.map(Delivery::sent);
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    table.close();
  }

  private void take(StoredLine line) throws IOException {
    String word = line.word();
    if (word.equals(StoredReceipt.WORD)) {
      StoredReceipt receipt = StoredReceipt.parse(line.text()).orElse(null);
      if (receipt != null) {
        deliveries.onReceipt(receipt);
      }
    } else if (word.equals(Event.SENT.label()) && line.text().contains(ASKED)) {
      JsonObject sent = JsonText.parse(line.text()).orElse(null);
      if (sent != null) {
        deliveries.onSent(sent);
      }
    }
  }

  private void tell(String word, JsonObject sent, Delivery.@Nullable Failure failure)
      throws IOException {
    if (!toldAlready.remove(Ledger.keyOf(word, sent.getString("id")))) {
      history.appendSequel(
          word,
          json -> {
            sent.forEach(json::write);
            if (failure != null && !failure.reason().isEmpty()) {
              json.write("reason", failure.reason());
            }
            if (failure != null && failure.unsubscribed()) {
              json.write("unsubscribed", true);
            }
          });
    }
    progress
        .counts()
        .computeIfAbsent(sent.getString("gateway"), gateway -> new HashMap<>())
        .merge(word, 1L, Long::sum);
  }
}
