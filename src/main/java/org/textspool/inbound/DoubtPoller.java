package org.textspool.inbound;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.textspool.events.HistoryPolicy;
import org.textspool.message.MessageIds;
import org.textspool.message.Receipt;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.store.Database;
import org.textspool.store.Deliveries;
import org.textspool.store.MessageRow;
import org.textspool.store.Receipts;
import org.textspool.transport.TwoWay;

/** Asks gateways whether they have the messages that are in doubt, and stores what they say. */
public final class DoubtPoller {
  private static final Duration SHORTEST_GAP = Duration.ofSeconds(5);

  /** No gateway remembers a message for longer. */
  private static final Duration LONGEST_ASKED = Duration.ofDays(2);

  private static final int REQUESTS_IN_A_ROUND = 5;

  private final Database database;
  private final HistoryPolicy history;
  private final Gateways gateways;
  private final Clock clock;
  private final Map<String, Instant> nextAsked = new HashMap<>();

  public DoubtPoller(Database database, HistoryPolicy history, Gateways gateways, Clock clock) {
    this.database = database;
    this.history = history;
    this.gateways = gateways;
    this.clock = clock;
  }

  /** Whether any gateway can find a message whose reply was lost. */
  public boolean canAsk() {
    return gateways.all().stream().anyMatch(one -> one.transport().twoWay().looksUpByOurId());
  }

  /** Called once a second, by one thread. The gaps between questions grow with a doubt's age. */
  public void round(BooleanSupplier closing) throws IOException {
    Instant now = clock.instant();
    nextAsked.values().removeIf(next -> !next.isAfter(now));
    for (Gateway gateway : gateways.all()) {
      TwoWay abilities = gateway.transport().twoWay();
      if (!abilities.looksUpByOurId()) {
        continue;
      }
      Map<String, Instant> doubts =
          database.read(
              tx -> new Deliveries(tx).inDoubt(gateway.plan().name(), now.minus(LONGEST_ASKED)));
      doubts.keySet().removeAll(nextAsked.keySet());
      for (int i = 0;
          i < REQUESTS_IN_A_ROUND && !doubts.isEmpty() && !closing.getAsBoolean();
          i++) {
        List<String> batch = doubts.keySet().stream().limit(abilities.lookUpsAtOnce()).toList();
        for (String id : batch) {
          Duration age = Duration.between(requireNonNull(doubts.remove(id)), now);
          nextAsked.put(id, now.plus(Collections.max(List.of(SHORTEST_GAP, age.dividedBy(2)))));
        }
        ask(gateway, batch);
      }
    }
  }

  /** Asks at once, from any thread. If the gateway has the message, it is confirmed on return. */
  public void askAbout(MessageRow doubt) throws IOException {
    Gateway gateway = gateways.named(requireNonNull(doubt.past().last()).gateway());
    if (gateway != null) {
      ask(gateway, List.of(doubt.id()));
    }
  }

  private void ask(Gateway gateway, List<String> ids) throws IOException {
    List<Receipt> answer;
    try {
      answer =
          gateway.transport().lookUp(ids.stream().map(id -> new MessageIds(id, null)).toList());
    } catch (IOException e) {
      // No answer is silence, which proves nothing and stops nothing.
      return;
    }
    Receipts.store(database, history, gateway.plan().name(), answer, clock.instant());
  }
}
