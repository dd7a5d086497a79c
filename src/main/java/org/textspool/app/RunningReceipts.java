package org.textspool.app;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.events.ReceiptLog;
import org.textspool.inbound.ReceiptPoller;
import org.textspool.inbound.ReceiptTracker;
import org.textspool.policy.ReceiptRules;
import org.textspool.routing.GatewayPlan;
import org.textspool.routing.Gateways;
import org.textspool.settings.CallbackKeys;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Settings;
import org.textspool.spool.Doubts;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.QueueStore;
import org.textspool.util.Disk;

/** The receipts that a process follows, kept in step with its settings; for each of its queues. */
final class RunningReceipts {
  private final Consumer<String> announce;
  private final Map<QueueLayout, Running> byQueue = new HashMap<>();

  /** The gateways are the poller's own, so that it takes no connection from a worker. */
  private record Running(
      Settings settings, ReceiptTracker tracker, Doubts doubts, @Nullable Gateways gateways) {}

  RunningReceipts(Consumer<String> announce) {
    this.announce = announce;
  }

  /** Whether these settings ask for receipts, or some have come that are yet to be pruned. */
  static boolean areWanted(Wiring wiring) {
    Settings settings = wiring.settings();
    return settings.isSet(CallbackKeys.PUBLIC_URL)
        || ReceiptRules.of(settings).poll() != null
        || Files.isDirectory(wiring.layout().state(ReceiptLog.FOLDER));
  }

  void update(Wiring wiring, QueueStore store) throws IOException {
    Settings settings = wiring.settings();
    Running running = byQueue.get(store.layout());
    if (running != null && running.settings().equals(settings)) {
      return;
    } else if (running != null) {
      end(requireNonNull(byQueue.remove(store.layout())));
    }
    if (!areWanted(wiring)) {
      return;
    }
    store.layout().prepare();
    Clock clock = wiring.time().clock();
    ReceiptTracker tracker =
        new ReceiptTracker(
            store, wiring.history(), clock, name -> isCustom(settings, name), announce);
    Doubts doubts = new Doubts(store.layout(), clock);
    Duration poll = ReceiptRules.of(settings).poll();
    Gateways gateways = null;
    ReceiptPoller poller = null;
    if (poll != null) {
      gateways = wiring.gateways(store, news -> {});
      poller = new ReceiptPoller(gateways, doubts, poll, wiring.time(), announce);
    }
    tracker.start(poller);
    byQueue.put(store.layout(), new Running(settings, tracker, doubts, gateways));
  }

  void close() {
    byQueue.values().forEach(this::end);
    byQueue.clear();
  }

  private void end(Running running) {
    running.tracker().end();
    try (Gateways unused = running.gateways()) {
      running.doubts().close();
    } catch (IOException e) {
      announce.accept("the receipts' records were not closed cleanly: " + Disk.describe(e));
    }
  }

  /** Every built-in gateway gives our id back. */
  private static boolean isCustom(Settings settings, String gateway) {
    return gateway.equals(GatewayPlan.DEFAULT)
        ? !settings.isSet(GatewayKeys.GATEWAY)
        : !settings.ofGateway(gateway).isSet(GatewayKeys.TYPE);
  }
}
