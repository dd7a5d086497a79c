package org.textspool.transport.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Receipt;
import org.textspool.message.Receipt.State;
import org.textspool.message.SendResult;
import org.textspool.transport.Account;
import org.textspool.transport.Call;
import org.textspool.transport.CallbackDialect;
import org.textspool.transport.Dialect;
import org.textspool.transport.Form;
import org.textspool.transport.HttpReply;
import org.textspool.transport.Outgoing;
import org.textspool.transport.ReplyClass;
import org.textspool.transport.Request;
import org.textspool.transport.Signatures;
import org.textspool.util.BadInputException;

/** Vonage's SMS API, which answers 200 to failures too. The username is the API key. */
public final class Vonage implements Dialect, CallbackDialect {
  private static final Map<String, ReplyClass> CODES =
      ReplyClass.byCode(
          Map.of(
              ReplyClass.THROTTLED, "1 10",
              ReplyClass.FAULT, "5 13",
              ReplyClass.STOP, "2 3 4 6 8 9 11 14 15 23 29 32",
              ReplyClass.BAD_NUMBER, "7 33"));
  private static final Pattern WAIT = Pattern.compile("wait \\[ ?([0-9]{1,9}) ?]");
  private static final Pattern INVALID_RECIPIENT =
      Pattern.compile("(?i)^to\\b|\\bto (address|number|param)");
  private static final int LONGEST_CALLBACK = 100;
  private static final String OPTED_OUT = "9";
  private static final Map<String, String> RECEIPT_ERRORS =
      Map.of(
          "2",
          "the handset is absent",
          "3",
          "the number is no longer in use",
          "4",
          "the recipient has barred it",
          "6",
          "stopped by a spam filter",
          "7",
          "the handset is busy",
          "8",
          "a fault in the network",
          OPTED_OUT,
          "the recipient has opted out",
          "11",
          "there is no route",
          "12",
          "there is no route",
          "14",
          "blocked by the carrier");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss[ Z]", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** The account chooses one, and the number of hex digits shows which. */
  private static final Map<Integer, String> HMACS =
      Map.of(32, "HmacMD5", 40, "HmacSHA1", 64, "HmacSHA256", 128, "HmacSHA512");

  private final String url;
  private final String authorization;
  private final @Nullable String receiptUrl;
  private final @Nullable String signingKey;

  public Vonage(Account account) {
    url = account.url("https://rest.nexmo.com", "/sms/json");
    authorization = Request.basic(account.require("username"), account.require("password"));
    account.require("from");
    signingKey = account.find("signing-secret").orElse(null);
    // Our id comes back as client-ref, and so takes no room in the URL.
    receiptUrl = account.receiptUrl().orElse(null);
    if (receiptUrl != null && receiptUrl.length() > LONGEST_CALLBACK) {
      throw account.wrong(
          "callback-secret",
          "with it the URL for receipts has %d characters, and Vonage takes %d: shorten it or public-url"
              .formatted(receiptUrl.length(), LONGEST_CALLBACK));
    }
  }

  @Override
  public Request request(Outgoing message) {
    String from = String.valueOf(message.from());
    Form form =
        new Form()
            .add("to", message.toDigits())
            .add("from", from.startsWith("+") ? from.substring(1) : from)
            .add("text", message.text())
            .add("type", message.isUnicode() ? "unicode" : "text")
            .add("message-class", message.message().flash() ? 0 : null)
            .add("ttl", message.validityIn(ChronoUnit.MILLIS, 20_000, 604_800_000))
            .add("client-ref", message.id());
    if (receiptUrl != null) {
      form.add("callback", receiptUrl).add("status-report-req", 1);
    }
    return Request.post(url, authorization, form);
  }

  @Override
  public SendResult resultOf(HttpReply reply, Outgoing message) {
    int parts = reply.lengthAt("/messages");
    if (parts == 0) {
      return failure(reply, "/error-code", "/error-code-label");
    }
    StringJoiner ids = new StringJoiner(",");
    List<String> refused = new ArrayList<>();
    for (int i = 0; i < parts; i++) {
      String part = "/messages/" + i;
      if (reply.at(part + "/status").equals("0")) {
        ids.add(reply.at(part + "/message-id"));
      } else {
        refused.add(part);
      }
    }
    if (refused.isEmpty()) {
      return ReplyClass.accepted(ids.toString());
    }
    String first = refused.get(0);
    if (refused.size() < parts) {
      String reason = reply.describe(first + "/status", first + "/error-text");
      return new SendResult.InDoubt("only some parts were taken, " + reason, true);
    }
    return failure(reply, first + "/status", first + "/error-text");
  }

  @Override
  public Optional<String> refusal(Outgoing message) {
    return Dialect.overLength("Vonage", message.text().length(), 3200, "characters");
  }

  @Override
  public int usualMaxSegments() {
    return 6;
  }

  @Override
  public List<Receipt> receipts(Call call) throws BadInputException {
    if (isProbe(call)) {
      return List.of();
    }
    String status = call.require("status");
    State state =
        switch (status) {
          case "delivered" -> State.DELIVERED;
          case "expired", "failed", "rejected", "deleted" -> State.UNDELIVERED;
          default -> State.PASSING;
        };
    String code = call.text("err-code");
    String reason =
        code.matches("0?")
            ? status
            : String.join(" ", status, code, RECEIPT_ERRORS.getOrDefault(code, "")).strip();
    String part = call.require("messageId");
    Receipt receipt = Receipt.of(call.text("client-ref"), part, state, reason).forPart(part, 0);
    return List.of(
        state == State.UNDELIVERED && code.equals(OPTED_OUT) ? receipt.asUnsubscribed() : receipt);
  }

  @Override
  public List<IncomingMessage> incoming(Call call) throws BadInputException {
    if (isProbe(call)) {
      return List.of();
    }
    boolean binary = call.text("type").equals("binary");
    if (!binary && call.bytes("text").isEmpty()) {
      throw new BadInputException("the call has no text");
    }
    IncomingMessage message =
        IncomingMessage.of(
                call.text("messageId"),
                call.require("msisdn"),
                call.text("to"),
                call.text(binary ? "data" : "text"),
                Call.timeIn(call.text("message-timestamp"), TIME))
            .fromInternational()
            .asPart(
                call.text("concat-ref"), call.number("concat-part"), call.number("concat-total"));
    return List.of(binary ? message.asBinary() : message);
  }

  @Override
  public boolean signs() {
    return true;
  }

  /**
   * Vonage's own libraries differ on whether blank values are signed, and its documents do not say
   * whether our token is. Nor do they say that a retry gets a new timestamp, so that is not judged.
   */
  @Override
  public Optional<String> signatureFault(Call call) {
    if (signingKey == null || isProbe(call)) {
      return Optional.empty();
    }
    String given = call.text("sig");
    String hmac = HMACS.getOrDefault(given.length(), "HmacMD5");
    for (boolean blanks : List.of(true, false)) {
      for (boolean token : List.of(false, true)) {
        String text = signedText(call, blanks, token);
        if (Signatures.sameHex(given, Signatures.md5(text + signingKey))
            || Signatures.sameHex(given, Signatures.hmac(hmac, signingKey, text.getBytes(UTF_8)))) {
          return Optional.empty();
        }
      }
    }
    return Optional.of("sig does not match: signing-secret must be the account's signature secret");
  }

  /** Vonage saves an address only if a call with none of its fields gets a 200. */
  private static boolean isProbe(Call call) {
    return call.body().length == 0 && call.fields().keySet().equals(Set.of("token"));
  }

  private static String signedText(Call call, boolean blanks, boolean token) {
    StringBuilder text = new StringBuilder();
    call.fields()
        .forEach(
            (name, value) -> {
              if (!name.equals("sig")
                  && (token || !name.equals("token"))
                  && (blanks || !value.isBlank())) {
                text.append('&')
                    .append(name)
                    .append('=')
                    .append(value.replace('&', '_').replace('=', '_'));
              }
            });
    return text.toString();
  }

  private static SendResult failure(HttpReply reply, String codeAt, String textAt) {
    String code = reply.at(codeAt);
    String text = reply.at(textAt);
    String reason = reply.describe(codeAt, textAt);
    Matcher wait = WAIT.matcher(text);
    if (code.equals("1") && wait.find()) {
      return new SendResult.Throttled(reason, Duration.ofMillis(Long.parseLong(wait.group(1))));
    }
    if (code.equals("3") && INVALID_RECIPIENT.matcher(text).find()) {
      return ReplyClass.BAD_NUMBER.result(reply, reason);
    }
    ReplyClass usual =
        code.matches("[1-9][0-9]?") ? ReplyClass.REJECTED : ReplyClass.ofStatus(reply);
    return CODES.getOrDefault(code, usual).result(reply, reason);
  }
}
