package org.textspool.store;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.textspool.events.Event;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.MessageEvent;
import org.textspool.message.Receipt;
import org.textspool.testing.StoreScene;
import org.textspool.testing.TestClock;

/** Receipts straight into a database, and the events that they give. */
abstract class ReceiptScene extends StoreScene {
  static final String ANN = "+12025550101";
  static final HistoryPolicy HISTORY = new HistoryPolicy(null, false);

  final TestClock clock = new TestClock(Instant.parse("2027-01-15T23:59:59Z"));

  Database.Change receiving(Receipt receipt, HistoryPolicy policy) {
    return tx -> new Receipts(tx, policy).add("main", receipt, clock.instant());
  }

  void receive(Receipt receipt) throws IOException {
    change(receiving(receipt, HISTORY));
  }

  long number(String query) throws IOException {
    return store.database().read(tx -> tx.number(query));
  }

  List<MessageEvent> events() throws IOException {
    return store.database().read(tx -> tx.query("SELECT * FROM event ORDER BY seq", Events::read));
  }

  List<String> told() throws IOException {
    return events().stream()
        .filter(event -> event.kind() != Event.SENT)
        .map(event -> event.id() + " " + event.kind().label())
        .toList();
  }
}
