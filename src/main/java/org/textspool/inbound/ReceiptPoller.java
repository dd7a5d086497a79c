package org.textspool.inbound;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.textspool.events.HistoryPolicy;
import org.textspool.message.MessageIds;
import org.textspool.message.Receipt;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.store.Database;
import org.textspool.store.Deliveries;
import org.textspool.store.Lease;
import org.textspool.store.Receipts;
import org.textspool.store.Store;
import org.textspool.util.Printable;
import org.textspool.util.Threads;

/**
 * Asks gateways about the messages that have no final receipt, and stores the answers as if they
 * had come by callback. One process on a queue does so at a time.
 *
 * <p>The gaps between questions about a message grow with its age, so one that never gets a receipt
 * costs a few dozen in all. The messages take turns, so none is passed over for good.
 */
public final class ReceiptPoller implements AutoCloseable {
  /** Five requests a second, so that polling leaves the gateway's allowance to sending. */
  private static final long GAP_NANOS = 200_000_000;

  private static final long LONGEST_REST_MILLIS = 15_000;
  private static final long GRACE_MILLIS = 3000;

  private final Database database;
  private final Lease lease;
  private final HistoryPolicy history;
  private final Gateways gateways;
  private final Duration interval;
  private final Clock clock;
  private final Consumer<String> announce;
  private final Set<String> failing = new HashSet<>();
  private final Thread thread = Threads.named("receipt-poll").newThread(this::poll);
  private final CountDownLatch ending = new CountDownLatch(1);
  private volatile boolean closed;

  /**
   * @param gateways its own, so that it takes no connection from a worker; closed with this
   */
  public ReceiptPoller(
      Store store,
      HistoryPolicy history,
      Gateways gateways,
      Duration interval,
      Clock clock,
      Consumer<String> announce) {
    this.database = store.database();
    this.lease = new Lease(database, "receipt-poll", store.lease());
    this.history = history;
    this.gateways = gateways;
    this.interval = interval;
    this.clock = clock;
    this.announce = announce;
  }

  public void start() {
    thread.start();
  }

  /** Gives the present round a few seconds more, so that short runs poll too. */
  @Override
  public void close() {
    ending.countDown();
    try (gateways) {
      thread.join(GRACE_MILLIS);
      closed = true;
    } catch (InterruptedException e) {
      closed = true;
      Thread.currentThread().interrupt();
    }
  }

  private void poll() {
    long rest = Math.min(interval.toMillis() / 4, LONGEST_REST_MILLIS);
    try {
      do {
        round();
      } while (!ending.await(rest, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The gateways take turns, and one that fails is left alone for the rest of the round. */
  private void round() {
    List<Gateway> busy = new ArrayList<>(gateways.all());
    busy.removeIf(gateway -> !gateway.transport().twoWay().canLookUp());
    while (!busy.isEmpty()) {
      busy.removeIf(gateway -> closed || !takeTurn(gateway));
    }
    try {
      lease.release();
    } catch (IOException e) {
      Logger.getLogger("textspool").log(Level.FINE, "The turn to poll is left to expire", e);
    }
  }

  /** Answers whether there may be more to ask of it. */
  private boolean takeTurn(Gateway gateway) {
    try {
      return ask(gateway);
    } catch (IOException | RuntimeException e) {
      if (!closed && failing.add(gateway.plan().name())) {
        announce.accept(
            "gateway %s cannot be asked for receipts, and will be again later: %s"
                .formatted(gateway.plan().name(), Printable.line(String.valueOf(e.getMessage()))));
      }
      return false;
    }
  }

  private boolean ask(Gateway gateway) throws IOException {
    Instant now = clock.instant();
    int most = gateway.transport().twoWay().lookUpsAtOnce();
    List<MessageIds> batch =
        database.read(tx -> new Deliveries(tx).toPoll(gateway.plan().name(), interval, now, most));
    if (batch.isEmpty() || !lease.hold()) {
      return false;
    }
    // Before the question, so that one that always fails does not keep the others from their turn.
    database.change(
        Database.Durability.LAZY, tx -> new Deliveries(tx).markPolled(batch, interval, now));
    List<Receipt> finals =
        gateway.transport().lookUp(batch).stream()
            .filter(receipt -> receipt.state() != Receipt.State.PASSING)
            .toList();
    Receipts.store(database, history, gateway.plan().name(), finals, clock.instant());
    failing.remove(gateway.plan().name());
    LockSupport.parkNanos(GAP_NANOS);
    return true;
  }
}
