package org.textspool.inbound;

import static java.util.Objects.requireNonNull;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.textspool.message.MessageIds;
import org.textspool.message.Receipt;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.spool.Doubts;
import org.textspool.transport.TwoWay;
import org.textspool.util.JsonText;
import org.textspool.util.Time;

/**
 * Asks gateways about the messages that have no final receipt, and stores the answers as if they
 * had come by callback. For one thread.
 *
 * <p>The gaps between questions about a message grow with its age, so one that never gets a receipt
 * costs a few dozen in all. The messages take turns, so none is passed over for good.
 */
public final class ReceiptPoller {
  /**
   * Five requests a second, so that polling does not use up what the gateway allows for sending.
   */
  private static final long GAP_NANOS = 200_000_000;

  private final Gateways gateways;
  private final Doubts store;
  private final Duration interval;
  private final Time time;
  private final Consumer<String> announce;
  private final Set<String> failing = new HashSet<>();

  public ReceiptPoller(
      Gateways gateways, Doubts store, Duration interval, Time time, Consumer<String> announce) {
    this.gateways = gateways;
    this.store = store;
    this.interval = interval;
    this.time = time;
    this.announce = announce;
  }

  /** The rest between two rounds. */
  Duration rest() {
    return Collections.min(List.of(interval.dividedBy(4), Duration.ofSeconds(15)));
  }

  /** A gateway that fails to answer is left alone for the rest of the round. */
  void round(ReceiptFollower follower, BooleanSupplier goOn) throws IOException {
    Map<String, List<MessageIds>> batches = new HashMap<>();
    Set<String> silent = new HashSet<>();
    for (long key : follower.outstanding()) {
      if (!goOn.getAsBoolean()) {
        return;
      }
      JsonObject sent = follower.askAbout(key, delivery -> isDue(delivery, silent)).orElse(null);
      if (sent != null) {
        String gateway = sent.getString("gateway");
        List<MessageIds> batch = batches.computeIfAbsent(gateway, name -> new ArrayList<>());
        batch.add(new MessageIds(sent.getString("id"), JsonText.text(sent, "gatewayId")));
        if (batch.size() >= abilitiesOf(gateway).lookUpsAtOnce()
            && !ask(gateway, requireNonNull(batches.remove(gateway)))) {
          silent.add(gateway);
        }
      }
    }
    for (Map.Entry<String, List<MessageIds>> batch : batches.entrySet()) {
      ask(batch.getKey(), batch.getValue());
    }
  }

  private boolean isDue(Delivery delivery, Set<String> silent) {
    JsonObject sent = requireNonNull(delivery.sent());
    TwoWay abilities = abilitiesOf(sent.getString("gateway"));
    Duration ageThen = Duration.between(delivery.since(), delivery.askedAt());
    Duration gap = Collections.max(List.of(interval, ageThen.dividedBy(2)));
    return !delivery.told()
        && abilities.canLookUp()
        && (abilities.looksUpByOurId() || sent.containsKey("gatewayId"))
        && !silent.contains(sent.getString("gateway"))
        && !delivery.askedAt().plus(gap).isAfter(time.now());
  }

  private TwoWay abilitiesOf(String name) {
    Gateway gateway = gateways.named(name);
    return gateway == null ? TwoWay.NONE : gateway.transport().twoWay();
  }

  private boolean ask(String gateway, List<MessageIds> batch) throws IOException {
    List<Receipt> answer;
    try {
      answer = requireNonNull(gateways.named(gateway)).transport().lookUp(batch);
    } catch (IOException e) {
      if (failing.add(gateway)) {
        announce.accept(
            "gateway %s cannot be asked for receipts, and will be again later: %s"
                .formatted(gateway, e.getMessage()));
      }
      return false;
    }
    failing.remove(gateway);
    store.onReceipts(
        gateway,
        answer.stream().filter(receipt -> receipt.state() != Receipt.State.PASSING).toList());
    LockSupport.parkNanos(GAP_NANOS);
    return true;
  }
}
