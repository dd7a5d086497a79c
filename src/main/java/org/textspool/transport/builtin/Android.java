package org.textspool.transport.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.IncomingMessage;
import org.textspool.message.MessageIds;
import org.textspool.message.Priority;
import org.textspool.message.Receipt;
import org.textspool.message.Receipt.State;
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
import org.textspool.transport.Signatures;
import org.textspool.util.BadInputException;

/** SMS Gateway for Android, on the phone itself or through its server. It de-duplicates by id. */
public final class Android implements Dialect, CallbackDialect, LookUpDialect {
  private static final Pattern CLOUD = Pattern.compile("(?i)[^/]*//api\\.sms-gate\\.app\\b.*");
  private static final Pattern UNCHECKED_NUMBERS =
      Pattern.compile("[?&]skipPhoneValidation=(?i:true|1)(&|$)");
  private static final String RECEIVED = "sms:received";
  private static final Map<String, State> EVENTS =
      Map.of(
          "sms:sent",
          State.PASSING,
          "sms:delivered",
          State.DELIVERED,
          "sms:failed",
          State.UNDELIVERED,
          "sms:cancelled",
          State.UNDELIVERED);
  private static final Duration MOST_SKEW = Duration.ofMinutes(5);

  /** Only from 100 on does a message pass the app's own limits and delays. */
  private static final Map<Priority, Integer> PRIORITIES =
      Map.of(Priority.HIGH, 100, Priority.LOW, -1);

  private final String url;
  private final boolean takesShortCodes;
  private final @Nullable String device;
  private final String authorization;
  private final @Nullable String signingKey;

  public Android(Account account) {
    boolean cloud = CLOUD.matcher(account.require("url")).matches();
    // The server's documents give its address up to the version.
    url =
        account
            .url(null, cloud ? "/3rdparty/v1/messages" : "/message")
            .replaceFirst("(/3rdparty/v1)/?(?=\\?|$)", "$1/messages");
    signingKey = account.find("signing-secret").orElse(null);
    takesShortCodes = UNCHECKED_NUMBERS.matcher(url).find();
    // A server picks a phone at random, and knows an id only for that phone.
    device =
        url.contains("/3rdparty/")
            ? account.require("device")
            : account.find("device").orElse(null);
    // A token expires, and to renew it takes the password, which the gateway accepts as it is.
    authorization =
        account
            .find("token")
            .filter(
                token -> account.find("username").isEmpty() || account.find("password").isEmpty())
            .map(token -> "Bearer " + token)
            .orElseGet(
                () -> Request.basic(account.require("username"), account.require("password")));
  }

  @Override
  public Request request(Outgoing message) {
    Sms sms =
        new Sms(
            message.id(),
            List.of(message.to()),
            Map.of("text", message.text()),
            message.validityIn(ChronoUnit.SECONDS, 5, Integer.MAX_VALUE),
            device,
            PRIORITIES.get(message.message().schedule().priority()));
    return Request.postJson(url, authorization, sms);
  }

  @Override
  public SendResult resultOf(HttpReply reply, Outgoing message) {
    if (reply.status() == 409 || (reply.isSuccess() && !reply.at("/id").isEmpty())) {
      return ReplyClass.accepted(message.id());
    }
    String said = reply.at("/message").toLowerCase(Locale.ROOT);
    ReplyClass replyClass = ReplyClass.ofStatus(reply);
    boolean noPhone = said.contains("record not found") || said.contains("device");
    boolean deadPhone =
        said.contains("too old") || said.contains("oldest") || said.contains("fail");
    if ((reply.status() == 400 && noPhone) || (reply.status() == 503 && deadPhone)) {
      replyClass = ReplyClass.STOP;
    }
    return replyClass.result(reply, reply.describe("/message") + cure(reply.status()));
  }

  /** Without a plus, the server would read the digits as a Russian number. */
  @Override
  public Optional<String> refusal(Outgoing message) {
    return message.message().to().isShortCode() && !takesShortCodes
        ? Optional.of(
            "this gateway cannot send to a short code: add ?skipPhoneValidation=true to its url,"
                + " or route the message to another")
        : Optional.empty();
  }

  @Override
  public List<Receipt> receipts(Call call) throws BadInputException {
    String event = call.require("event");
    if (event.equals(RECEIVED)) {
      throw new BadInputException("register " + RECEIVED + " with the incoming route");
    }
    State state = EVENTS.get(event);
    if (state == null) {
      return List.of();
    }
    JsonBody json = call.json();
    String id = Call.required("messageId", json.at("/payload/messageId"));
    String said = json.at("/payload/reason");
    Receipt receipt =
        Receipt.of(id, id, state, said.isEmpty() ? event.substring("sms:".length()) : said);
    return List.of(
        state == State.UNDELIVERED
            ? receipt
            : receipt.forPart(call.text("id"), Call.numberIn(json.at("/payload/partsCount"))));
  }

  /**
   * One text can come in several calls, each with an id of its own. The payload's messageId is the
   * same in all, but it is a short hash, so the time goes with it.
   */
  @Override
  public List<IncomingMessage> incoming(Call call) throws BadInputException {
    String event = call.require("event");
    if (EVENTS.containsKey(event)) {
      throw new BadInputException("register " + event + " with the receipt route");
    }
    if (!event.equals(RECEIVED)) {
      return List.of();
    }
    JsonBody json = call.json();
    String sender = json.at("/payload/sender");
    String hash = json.at("/payload/messageId");
    String time = json.at("/payload/receivedAt");
    // Without an id, a call is known by its time and text.
    String withoutHash = time.isEmpty() ? call.text("id") : "";
    return List.of(
        IncomingMessage.of(
            hash.isEmpty() ? withoutHash : hash + " " + time,
            Call.required("sender", sender.isEmpty() ? json.at("/payload/phoneNumber") : sender),
            json.at("/payload/recipient"),
            json.at("/payload/message"),
            Call.timeIn(time, DateTimeFormatter.ISO_OFFSET_DATE_TIME)));
  }

  @Override
  public boolean signs() {
    return true;
  }

  @Override
  public Optional<String> signatureFault(Call call) {
    if (signingKey == null) {
      return Optional.empty();
    }
    String time = call.header("X-Timestamp");
    byte[] expected = Signatures.hmac("HmacSHA256", signingKey, call.body(), time.getBytes(UTF_8));
    if (!time.matches("[0-9]{1,11}") || !Signatures.sameHex(call.header("X-Signature"), expected)) {
      return Optional.of(
          "X-Signature does not match: signing-secret must be the app's signing key");
    }
    Duration skew =
        Duration.between(Instant.ofEpochSecond(Long.parseLong(time)), call.head().arrival());
    return skew.abs().compareTo(MOST_SKEW) > 0
        ? Optional.of("X-Timestamp is over five minutes off: set the phone's clock, or this host's")
        : Optional.empty();
  }

  @Override
  public boolean looksUpByOurId() {
    return true;
  }

  @Override
  public Request lookUp(List<MessageIds> messages) {
    String messagesUrl = url.replaceFirst("/?(\\?.*)?$", "");
    return Request.get(messagesUrl + "/" + Form.escape(messages.get(0).id()), authorization);
  }

  @Override
  public List<Receipt> found(JsonBody reply, List<MessageIds> messages) throws BadInputException {
    String word = Call.required("state", reply.at("/state"));
    State state =
        switch (word) {
          case "Delivered" -> State.DELIVERED;
          case "Failed", "Cancelled" -> State.UNDELIVERED;
          default -> State.PASSING;
        };
    String id = messages.get(0).id();
    return List.of(Receipt.of(id, id, state, reply.joined("/state", "/recipients/0/error")));
  }

  private String cure(int status) {
    if (status == 401 && authorization.startsWith("Bearer")) {
      return " (a server's token expires after 15 minutes: give username and password in its place,"
          + " or keep a token-file fresh)";
    }
    return status == 404
        ? " (the path is /message on a phone, and /api/3rdparty/v1/messages on a private server)"
        : "";
  }

  /** The request's body. */
  public record Sms(
      String id,
      List<String> phoneNumbers,
      Map<String, String> textMessage,
      @Nullable Long ttl,
      @Nullable String deviceId,
      @Nullable Integer priority) {}
}
