package org.textspool.transport.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.textspool.message.IncomingMessage;
import org.textspool.message.MessageIds;
import org.textspool.message.Receipt;
import org.textspool.message.Receipt.State;
import org.textspool.message.Segments;
import org.textspool.message.SendResult;
import org.textspool.transport.Account;
import org.textspool.transport.Call;
import org.textspool.transport.CallbackDialect;
import org.textspool.transport.Dialect;
import org.textspool.transport.Form;
import org.textspool.transport.HttpReply;
import org.textspool.transport.JsonBody;
import org.textspool.transport.LookUpDialect;
import org.textspool.transport.Outgoing;
import org.textspool.transport.ReplyClass;
import org.textspool.transport.Request;
import org.textspool.util.BadInputException;

/** Infobip's SMS API, version 3, where a 200 can carry a rejection. The token is the API key. */
public final class Infobip implements Dialect, CallbackDialect, LookUpDialect {
  private static final String STATUS = "/messages/0/status/";
  private static final Set<String> ACCEPTED_GROUPS = Set.of("0", "1", "3");
  private static final Pattern SHARED_FIELD = Pattern.compile("sender|options");

  /** 23 is an id that Infobip has seen before: an earlier attempt of ours has most likely gone. */
  private static final Map<String, ReplyClass> CODES =
      ReplyClass.byCode(
          Map.of(
              ReplyClass.STOP, "6 11 12 13 17 18 19",
              ReplyClass.FAULT, "20 21",
              ReplyClass.UNKNOWN, "23",
              ReplyClass.BAD_NUMBER, "8 10 14 51 52"));

  /** Final for Infobip, but silent on the handset: it reached the operator, or no receipt came. */
  private static final Set<String> FATE_UNKNOWN = Set.of("2", "29");

  private static final Pattern MESSAGES = Pattern.compile("/sms/3/messages/?(?=\\?|$)");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss[.SSS][XXX][XX]", Locale.ROOT);

  private final String url;
  private final String authorization;
  private final @Nullable Map<String, Object> webhooks;

  public Infobip(Account account) {
    url = account.url(null, "/sms/3/messages");
    authorization = "App " + account.require("token");
    webhooks =
        account
            .receiptUrl()
            .map(
                ours ->
                    Map.<String, Object>of(
                        "delivery", Map.of("url", ours), "contentType", Request.JSON))
            .orElse(null);
  }

  @Override
  public Request request(Outgoing message) {
    Map<String, Object> options = new TreeMap<>();
    Long minutes = message.validityIn(ChronoUnit.MINUTES, 1, 48 * 60);
    if (minutes != null) {
      options.put("validityPeriod", Map.of("amount", minutes, "timeUnit", "MINUTES"));
    }
    if (message.message().flash()) {
      options.put("flash", true);
    }
    Sms sms =
        new Sms(
            message.from(),
            List.of(Map.of("to", message.toDigits(), "messageId", message.id())),
            Map.of("text", message.text()),
            options.isEmpty() ? null : options,
            webhooks);
    return Request.postJson(url, authorization, Map.of("messages", List.of(sms)));
  }

  @Override
  public SendResult resultOf(HttpReply reply, Outgoing message) {
    String group = reply.at(STATUS + "groupId");
    if (group.isEmpty()) {
      String older = "/requestError/serviceException/";
      String field = reply.at("/violations/0/property");
      ReplyClass replyClass =
          reply.status() == 400 && SHARED_FIELD.matcher(field).find()
              ? ReplyClass.STOP
              : ReplyClass.ofStatus(reply);
      return replyClass.result(
          reply,
          reply.describe(
              "/errorCode",
              "/description",
              "/violations/0/property",
              "/violations/0/violation",
              older + "messageId",
              older + "text"));
    }
    if (ACCEPTED_GROUPS.contains(group)) {
      return ReplyClass.accepted(reply.at("/messages/0/messageId"));
    }
    String code = reply.at(STATUS + "id");
    return CODES
        .getOrDefault(code, ReplyClass.REJECTED)
        .result(reply, reply.describe(STATUS + "name", STATUS + "description"));
  }

  @Override
  public Optional<String> refusal(Outgoing message) {
    return Dialect.overLength("Infobip", message.text().getBytes(UTF_8).length, 4000, "bytes")
        .or(
            () ->
                message.hasMoreSegmentsThan(25)
                    ? Dialect.overLength(
                        "Infobip", Segments.of(message.text()).count(), 25, "parts")
                    : Optional.empty());
  }

  @Override
  public List<Receipt> receipts(Call call) throws BadInputException {
    return receiptsIn(call.json());
  }

  @Override
  public List<IncomingMessage> incoming(Call call) throws BadInputException {
    List<IncomingMessage> messages = new ArrayList<>();
    for (JsonBody result : results(call.json())) {
      if (!result.at("/status/groupId").isEmpty()) {
        throw new BadInputException("this is a delivery report: send those to the receipt route");
      }
      messages.add(
          IncomingMessage.of(
                  result.at("/messageId"),
                  result.at("/from"),
                  result.at("/to"),
                  result.at("/text"),
                  Call.timeIn(result.at("/receivedAt"), TIME))
              .fromInternational());
    }
    return messages;
  }

  @Override
  public int longestCall() {
    return LIST_CALL_BYTES;
  }

  @Override
  public boolean canLookUp() {
    return MESSAGES.matcher(url).find();
  }

  @Override
  public boolean looksUpByOurId() {
    return true;
  }

  /** The logs quote each text, and the reply must stay within what is read of one. */
  @Override
  public int lookUpsAtOnce() {
    return 10;
  }

  /** The logs, and not the reports, of which each is given out only once. */
  @Override
  public Request lookUp(List<MessageIds> messages) {
    String ids = messages.stream().map(MessageIds::id).collect(Collectors.joining(","));
    String logs = MESSAGES.matcher(url).replaceFirst("/sms/3/logs");
    return Request.get(new Form().add("messageId", ids).appendedTo(logs), authorization);
  }

  @Override
  public List<Receipt> found(JsonBody reply, List<MessageIds> messages) throws BadInputException {
    return receiptsIn(reply).stream()
        .filter(receipt -> messages.stream().anyMatch(asked -> asked.id().equals(receipt.id())))
        .toList();
  }

  private static List<JsonBody> results(JsonBody json) throws BadInputException {
    if (!json.hasArrayAt("/results")) {
      throw new BadInputException("the call is not JSON with results");
    }
    return json.each("/results");
  }

  private static List<Receipt> receiptsIn(JsonBody json) throws BadInputException {
    List<Receipt> receipts = new ArrayList<>();
    for (JsonBody result : results(json)) {
      String group = Call.required("status", result.at("/status/groupId"));
      String code = result.at("/status/id");
      State state =
          switch (FATE_UNKNOWN.contains(code) ? "" : group) {
            case "3" -> State.DELIVERED;
            case "2", "4", "5" -> State.UNDELIVERED;
            default -> State.PASSING;
          };
      String reason =
          result.at("/error/id").matches("0?")
              ? result.at("/status/name")
              : result.joined("/status/name", "/error/name", "/error/description");
      String id = result.at("/messageId");
      Receipt receipt = Receipt.of(id, id, state, reason);
      // The refusal of a repeated id says nothing of the attempt that went before it.
      if (CODES.get(code) != ReplyClass.UNKNOWN) {
        receipts.add(group.equals("5") ? receipt.provingNothing() : receipt);
      }
    }
    return receipts;
  }

  /** One element of the request's messages. */
  public record Sms(
      @Nullable String sender,
      List<Map<String, String>> destinations,
      Map<String, String> content,
      @Nullable Map<String, Object> options,
      @Nullable Map<String, Object> webhooks) {}
}
