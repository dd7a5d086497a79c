package org.textspool.cli;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.textspool.app.UseCases;
import org.textspool.app.Wiring;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Message;
import org.textspool.routing.GatewayPlan;
import org.textspool.sandbox.Behaviour;
import org.textspool.spool.Enqueuer;
import org.textspool.util.BadInputException;

/** The messages and replies of a made-up shop, for the demo. */
final class SampleTraffic {
  private static final List<String> TEXTS =
      List.of(
          "Your parcel is at locker %d.",
          "Reminder: your appointment is tomorrow in room %d.",
          "Your table, number %d, is ready.",
          "Paczka czeka w skrytce %d. Dziękujemy!",
          "طردك جاهز في Locker %d، شكرًا لك.");
  private static final List<String> REPLIES =
      List.of(
          "Thanks, I will pick it up at five.",
          "Can we move it to Friday?",
          "STOP",
          "Please stop texting me about this");

  private final Wiring wiring;
  private final Random random = new Random();
  private int count;

  SampleTraffic(Wiring wiring) {
    this.wiring = wiring;
  }

  /** Gives every view of the page something to show. */
  void begin() throws IOException, BadInputException {
    List<IncomingMessage> replies = new ArrayList<>();
    for (String text : REPLIES) {
      replies.add(IncomingMessage.of("", "+1202555019" + (5 + replies.size()), "", text, null));
    }
    new UseCases(wiring).replies().store(GatewayPlan.DEFAULT, replies);
    for (int hours = 1; hours <= 12; hours++) {
      Instant due = wiring.time().now().plus(Duration.ofHours(hours));
      queue(List.of(next(Map.of("send-at", due.toString()))));
    }
    add(240);
  }

  /** Comes and goes in waves, so that the chart has a shape. */
  void addSome() throws IOException, BadInputException {
    double wave = Math.sin(wiring.time().now().getEpochSecond() / 12.0);
    add((int) Math.round(2.5 + 2 * wave));
  }

  private void add(int howMany) throws IOException, BadInputException {
    List<Message> messages = new ArrayList<>();
    for (int i = 0; i < howMany; i++) {
      messages.add(next(Map.of()));
    }
    queue(messages);
  }

  private Message next(Map<String, String> more) throws BadInputException {
    String to =
        switch (++count % 90) {
          case 17 -> Behaviour.UNKNOWN_NUMBER;
          case 8, 50 -> Behaviour.SWITCHED_OFF_NUMBER;
          case 23 -> Behaviour.TROUBLED_NUMBER;
          default -> "+1202555" + "01%02d".formatted(random.nextInt(90));
        };
    Map<String, String> members = new HashMap<>(more);
    members.put("to", to);
    members.put("text", TEXTS.get(random.nextInt(TEXTS.size())).formatted(1 + random.nextInt(40)));
    members.put("ref", "order-" + (1000 + count));
    return wiring.reader().compose(members);
  }

  private void queue(List<Message> messages) throws IOException, BadInputException {
    Enqueuer files = new Enqueuer(wiring.layout().root(), wiring.time().clock());
    for (Message message : messages) {
      files.enqueue(message);
    }
  }
}
