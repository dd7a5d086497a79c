package org.textspool.policy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import org.textspool.message.MessageIds;
import org.textspool.message.Receipt;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.spool.Doubts;
import org.textspool.transport.TwoWay;

/** Asks a gateway whether it has messages that are in doubt, and stores what it says. */
public record DoubtLookUp(Gateways gateways, Doubts doubts) {
  /** How many such doubts one request can ask about; zero if there is no asking. */
  public int atOnce(Doubts.Doubt doubt) {
    Gateway gateway = gateways.named(doubt.gateway());
    TwoWay abilities = gateway == null ? TwoWay.NONE : gateway.transport().twoWay();
    return abilities.looksUpByOurId() && !doubt.doubtWait().isZero()
        ? abilities.lookUpsAtOnce()
        : 0;
  }

  /** For doubts at one gateway. Answers whether it knew any of them. */
  public boolean ask(List<Doubts.Doubt> batch) throws IOException {
    Doubts.Doubt first = batch.get(0);
    if (atOnce(first) == 0) {
      return false;
    }
    List<Receipt> answer;
    try {
      answer =
          requireNonNull(gateways.named(first.gateway()))
              .transport()
              .lookUp(batch.stream().map(doubt -> new MessageIds(doubt.id(), null)).toList());
    } catch (IOException e) {
      // No answer is silence, which proves nothing and stops nothing.
      return false;
    }
    doubts.onReceipts(first.gateway(), answer);
    return !answer.isEmpty();
  }
}
