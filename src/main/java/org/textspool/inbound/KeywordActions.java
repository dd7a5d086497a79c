package org.textspool.inbound;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.function.Consumer;
import org.textspool.message.Recipient;
import org.textspool.message.Reply;
import org.textspool.policy.OptOuts;
import org.textspool.util.BadInputException;

/**
 * Changes the opt-out list as a reply asks.
 *
 * @param announce tells the operator of a STOP that could not be honoured
 */
public record KeywordActions(Keywords keywords, OptOuts optOuts, Consumer<String> announce) {
  /** Of a message that is not whole, only a STOP at its very start counts. */
  void apply(Arrival arrival) throws IOException {
    Reply reply = arrival.joined();
    if (reply.binary() != null || !arrival.parts().containsKey(1)) {
      return;
    }
    String text = requireNonNull(reply.text());
    Keywords.Match match =
        (arrival.isWhole() ? keywords.in(text) : keywords.atStartOf(text)).orElse(null);
    if (match == null) {
      return;
    }
    if (arrival.fromNumber()) {
      OptOuts.Request request =
          new OptOuts.Request(
              new Recipient(reply.from()),
              match.word(),
              reply.receivedAt(),
              reply.gateway(),
              reply.id());
      if (match.stops()) {
        optOuts.stop(request);
      } else {
        optOuts.start(request, match.isOrdinary());
      }
    } else if (match.stops()) {
      announce.accept(
          "%s replied %s, but that is not one number for certain, so nobody is opted out: use 'textspool opt-out add', and check region"
              .formatted(BadInputException.quoted(reply.from()), match.word()));
    }
  }
}
