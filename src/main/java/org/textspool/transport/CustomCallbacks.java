package org.textspool.transport;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Receipt;
import org.textspool.message.Receipt.State;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Key;
import org.textspool.util.BadInputException;

/**
 * The callbacks of a gateway that is described by settings. A place is the name of a field, or a
 * JSON pointer.
 */
final class CustomCallbacks implements CallbackDialect {
  /** Our id in {@code {receipt-url}}. Gateways add an {@code id} of their own. */
  static final String OUR_ID = "our-id";

  private static final Pattern RULE = Pattern.compile("([^=~\\s]+)\\s*=\\s*(.+)");

  private final List<Predicate<Item>> delivered;
  private final List<Predicate<Item>> undelivered;
  private final List<Predicate<Item>> optedOut;
  private final Map<String, String> places = new HashMap<>();
  private final String listAt;
  private final boolean international;
  private final Answer answer;

  /** One receipt or message: the whole call, or an element of its list. */
  private record Item(Call call, JsonBody json) {
    String at(String place) {
      return place.startsWith("/") ? json.at(place) : call.text(place);
    }
  }

  CustomCallbacks(Account account) {
    delivered = rules(account, "when-delivered");
    undelivered = rules(account, "when-undelivered");
    optedOut = rules(account, "when-opted-out");
    places.put("receipt-id-at", OUR_ID);
    for (Key key : GatewayKeys.CUSTOM) {
      if (key.label().equals("PLACE")) {
        account
            .find(key.name())
            .ifPresent(at -> places.put(key.name(), place(account, key.name(), at)));
      }
    }
    if (places.containsKey("incoming-from-at") != places.containsKey("incoming-text-at")) {
      account.require("incoming-from-at");
      account.require("incoming-text-at");
    }
    listAt = account.find("callback-list-at").orElse("");
    if (!listAt.matches("(/[^~]*)?")) {
      throw account.wrong("callback-list-at", "give a JSON path such as /results");
    }
    String senders = account.find("incoming-senders").orElse("as-given");
    if (!senders.matches("(?i)international|as-given")) {
      throw account.wrong("incoming-senders", "choose one of international, as-given");
    }
    international = senders.equalsIgnoreCase("international");
    answer = account.find("callback-answer").map(CustomCallbacks::answerOf).orElse(Answer.EMPTY);
  }

  @Override
  public boolean givesReceipts() {
    return !delivered.isEmpty() || !undelivered.isEmpty();
  }

  @Override
  public List<Receipt> receipts(Call call) throws BadInputException {
    if (!givesReceipts()) {
      throw new BadInputException("set when-delivered and when-undelivered to read receipts");
    }
    List<Receipt> receipts = new ArrayList<>();
    for (Item item : items(call)) {
      String id = value(item, "receipt-id-at");
      String gatewayId = value(item, "receipt-gateway-id-at");
      Call.required("id at receipt-id-at or receipt-gateway-id-at", id + gatewayId);
      Receipt receipt = Receipt.of(id, gatewayId, stateOf(item), value(item, "receipt-reason-at"));
      receipts.add(saysOptedOut(item) ? receipt.asUnsubscribed() : receipt);
    }
    return receipts;
  }

  @Override
  public List<IncomingMessage> incoming(Call call) throws BadInputException {
    if (!places.containsKey("incoming-from-at")) {
      throw new BadInputException("set incoming-from-at and incoming-text-at to read messages");
    }
    List<IncomingMessage> messages = new ArrayList<>();
    for (Item item : items(call)) {
      IncomingMessage message =
          IncomingMessage.of(
                  value(item, "incoming-id-at"),
                  Call.required("sender at incoming-from-at", value(item, "incoming-from-at")),
                  value(item, "incoming-to-at"),
                  value(item, "incoming-text-at"),
                  null)
              .takenFor(saysOptedOut(item) ? "STOP" : "");
      messages.add(international ? message.fromInternational() : message);
    }
    return messages;
  }

  @Override
  public Answer answer() {
    return answer;
  }

  @Override
  public int longestCall() {
    return LIST_CALL_BYTES;
  }

  private List<Item> items(Call call) {
    return call.json().hasArrayAt(listAt)
        ? call.json().each(listAt).stream().map(element -> new Item(call, element)).toList()
        : List.of(new Item(call, call.json()));
  }

  private boolean saysOptedOut(Item item) {
    return optedOut.stream().anyMatch(rule -> rule.test(item));
  }

  private State stateOf(Item item) {
    if (saysOptedOut(item) || undelivered.stream().anyMatch(rule -> rule.test(item))) {
      return State.UNDELIVERED;
    }
    return delivered.stream().anyMatch(rule -> rule.test(item)) ? State.DELIVERED : State.PASSING;
  }

  private String value(Item item, String setting) {
    String place = places.get(setting);
    return place == null ? "" : item.at(place);
  }

  private static String place(Account account, String setting, String place) {
    if (place.contains("~") || place.equals("token")) {
      throw account.wrong(setting, "give a field other than token, or a JSON path like /data/id");
    }
    return place;
  }

  private static List<Predicate<Item>> rules(Account account, String setting) {
    List<Predicate<Item>> rules = new ArrayList<>();
    for (String typed : account.find(setting).orElse("").split(";", 0)) {
      Matcher rule = RULE.matcher(typed.strip());
      if (rule.matches()) {
        String place = rule.group(1);
        List<String> values = List.of(rule.group(2).split("\\s*,\\s*"));
        rules.add(item -> values.contains(item.at(place)));
      } else if (!typed.isBlank()) {
        throw account.wrong(setting, "write rules like status=failed,expired; /data/code=7");
      }
    }
    return rules;
  }

  private static Answer answerOf(String body) {
    if (body.startsWith("<")) {
      return new Answer("text/xml", body);
    }
    return new Answer(JsonBody.looksLike(body) ? Request.JSON : "text/plain", body);
  }
}
