package org.textspool.transport.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.IncomingMessage;
import org.textspool.message.MessageIds;
import org.textspool.message.Receipt;
import org.textspool.message.Receipt.State;
import org.textspool.message.SendResult;
import org.textspool.transport.Account;
import org.textspool.transport.Answer;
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

/**
 * Twilio's Messages API. The credentials are the account SID and auth token, or an API key and its
 * secret.
 */
public final class Twilio implements Dialect, CallbackDialect, LookUpDialect {
  private static final Map<String, ReplyClass> CODES =
      ReplyClass.byCode(
          Map.of(
              ReplyClass.THROTTLED,
              "20429 21611",
              ReplyClass.FAULT,
              "14107 20503",
              ReplyClass.DOUBT,
              "20500",
              ReplyClass.STOP,
              "20003 10001 20005 20006 20008 20403 20404 63038 21701 21704 21705 21609"
                  + " 21212 21603 21606 21659 21660 21661 21612 21703 21408 21608"
                  + " 21267 21401 21601 21607 21616 21657 572002",
              ReplyClass.BAD_NUMBER,
              "21211 21604 21614 21265 21266 21268",
              ReplyClass.UNSUBSCRIBED,
              "21610",
              ReplyClass.REJECTED,
              "21602 21617"));
  private static final Pattern SERVICE = Pattern.compile("MG\\p{XDigit}{32}");
  private static final String QUEUE_FULL = "21611";
  private static final String MESSAGES = "/Messages.json";

  /** Without this, Twilio does not repeat a call that was answered with a 503. */
  private static final String RETRIES = "#rc=5&rp=all";

  private static final Pattern ORIGIN = Pattern.compile("(\\w+)://(\\[.*?]|[^/:]+)(:[0-9]+)?");

  private final String url;
  private final String authorization;
  private final @Nullable String receiptUrl;
  private final @Nullable String signingKey;

  public Twilio(Account account) {
    String sid = account.require("username");
    String secret = account.find("token").orElseGet(() -> account.require("password"));
    authorization = Request.basic(sid, secret);
    // Calls are signed with the account's auth token, never with an API key's secret.
    signingKey = account.find("signing-secret").orElse(sid.startsWith("SK") ? null : secret);
    receiptUrl = account.receiptUrl().orElse(null);
    url =
        account.url(
            "https://api.twilio.com", "/2010-04-01/Accounts/" + Form.escape(sid) + MESSAGES);
    if (url.contains("/Accounts/SK")) {
      throw account.wrong(
          "username",
          "an API key does not name the account; set url to"
              + " https://api.twilio.com/2010-04-01/Accounts/AC.../Messages.json with the account's"
              + " SID");
    }
    account.require("from");
  }

  @Override
  public Request request(Outgoing message) {
    boolean service = SERVICE.matcher(String.valueOf(message.from())).matches();
    Form form =
        new Form()
            .add("To", message.to())
            .add(service ? "MessagingServiceSid" : "From", message.from())
            .add("Body", message.text())
            .add("ValidityPeriod", message.validityIn(ChronoUnit.SECONDS, 1, 36_000));
    if (receiptUrl != null) {
      form.add("StatusCallback", receiptUrl + "&id=" + message.id() + RETRIES);
    }
    return Request.post(url, authorization, form);
  }

  @Override
  public SendResult resultOf(HttpReply reply, Outgoing message) {
    String id = reply.at("/sid");
    if (reply.isSuccess() && !id.isEmpty()) {
      return ReplyClass.accepted(id);
    }
    String code = reply.at("/code");
    String reason = reply.describe("/code", "/message");
    if (code.equals(QUEUE_FULL)) {
      return new SendResult.Throttled(
          reason, requireNonNullElse(reply.retryAfter(), Duration.ofMinutes(1)));
    }
    return CODES.getOrDefault(code, ReplyClass.ofStatus(reply)).result(reply, reason);
  }

  @Override
  public Optional<String> refusal(Outgoing message) {
    return Dialect.overLength("Twilio", message.text().length(), 1600, "characters");
  }

  @Override
  public List<Receipt> receipts(Call call) throws BadInputException {
    return List.of(
        receipt(
            call.text("id"),
            call.require("MessageSid"),
            call.require("MessageStatus"),
            call.text("ErrorCode"),
            call.text("ErrorMessage")));
  }

  @Override
  public List<IncomingMessage> incoming(Call call) throws BadInputException {
    if (call.bytes("Body").isEmpty()) {
      throw new BadInputException("the call has no Body");
    }
    return List.of(
        IncomingMessage.of(
                call.text("MessageSid"),
                call.require("From"),
                call.text("To"),
                call.text("Body"),
                null)
            .takenFor(call.text("OptOutType")));
  }

  /** The answer is read as instructions, and these say to send nothing. */
  @Override
  public Answer answer() {
    return new Answer("text/xml", "<Response/>");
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
    StringBuilder rest = new StringBuilder("?").append(call.head().query());
    call.form()
        .sorted()
        .forEach((name, values) -> values.forEach(value -> rest.append(name).append(value)));
    String algorithm =
        call.header("X-Twilio-Webhooks-Signature-Settings").contains("HMAC_SHA256")
            ? "HmacSHA256"
            : "HmacSHA1";
    String signed = call.head().query().isEmpty() ? rest.substring(1) : rest.toString();
    for (String called : withAndWithoutPort(call.head().url())) {
      byte[] expected = Signatures.hmac(algorithm, signingKey, (called + signed).getBytes(UTF_8));
      // Twilio sends forms only, and the signature would not cover a body of another kind.
      if (Signatures.same(
              call.header("X-Twilio-Signature"), Base64.getEncoder().encodeToString(expected))
          && !call.hasJson()) {
        return Optional.empty();
      }
    }
    return Optional.of(
        "X-Twilio-Signature does not match: public-url must be the address that Twilio calls, and"
            + " the key the account's auth token");
  }

  @Override
  public boolean canLookUp() {
    return url.contains(MESSAGES);
  }

  @Override
  public boolean looksUpByOurId() {
    return false;
  }

  @Override
  public Request lookUp(List<MessageIds> messages) {
    String sid = Form.escape(String.valueOf(messages.get(0).gatewayId()));
    return Request.get(url.replace(MESSAGES, "/Messages/" + sid + ".json"), authorization);
  }

  @Override
  public List<Receipt> found(JsonBody reply, List<MessageIds> messages) throws BadInputException {
    return List.of(
        receipt(
            messages.get(0).id(),
            reply.at("/sid"),
            Call.required("status", reply.at("/status")),
            reply.at("/error_code"),
            reply.at("/error_message")));
  }

  private static Receipt receipt(String id, String sid, String status, String code, String words) {
    State state =
        switch (status) {
          case "delivered", "read" -> State.DELIVERED;
          case "undelivered", "failed", "canceled" -> State.UNDELIVERED;
          default -> State.PASSING;
        };
    Receipt receipt = Receipt.of(id, sid, state, String.join(" ", status, code, words).strip());
    return state == State.UNDELIVERED && CODES.get(code) == ReplyClass.UNSUBSCRIBED
        ? receipt.asUnsubscribed()
        : receipt;
  }

  /** Twilio signs sometimes the one and sometimes the other. */
  private static List<String> withAndWithoutPort(String url) {
    Matcher origin = ORIGIN.matcher(url);
    if (!origin.lookingAt()) {
      return List.of(url);
    }
    String usual = origin.group(1).equalsIgnoreCase("https") ? ":443" : ":80";
    String port = origin.group(3) == null ? usual : "";
    return List.of(url, url.substring(0, origin.end(2)) + port + url.substring(origin.end()));
  }
}
