package org.textspool.app;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.textspool.inbound.ReceiptPoller;
import org.textspool.policy.ReceiptRules;
import org.textspool.settings.Settings;
import org.textspool.spool.QueueLayout;

/** A process's poller of receipts for each queue that has one, kept in step with the settings. */
final class Pollers {
  private final Consumer<String> announce;
  private final Map<QueueLayout, Running> byQueue = new HashMap<>();

  private record Running(Settings settings, ReceiptPoller poller) {}

  Pollers(Consumer<String> announce) {
    this.announce = announce;
  }

  void update(Wiring wiring) throws IOException {
    Running running = byQueue.get(wiring.layout());
    if (running != null && running.settings().equals(wiring.settings())) {
      return;
    } else if (running != null) {
      byQueue.remove(wiring.layout());
      running.poller().close();
    }
    Duration interval = ReceiptRules.of(wiring.settings()).poll();
    if (interval != null) {
      ReceiptPoller poller =
          new ReceiptPoller(
              wiring.openStore(),
              wiring.history(),
              wiring.gateways(news -> {}),
              interval,
              wiring.time().clock(),
              announce);
      poller.start();
      byQueue.put(wiring.layout(), new Running(wiring.settings(), poller));
    }
  }

  void close() {
    byQueue.values().forEach(running -> running.poller().close());
    byQueue.clear();
  }
}
