package org.textspool.transport.builtin;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.message.SendResult;
import org.textspool.transport.Account;
import org.textspool.transport.Dialect;
import org.textspool.transport.Form;
import org.textspool.transport.HttpReply;
import org.textspool.transport.Outgoing;
import org.textspool.transport.ReplyClass;
import org.textspool.transport.Request;

/** Vonage's SMS API, which answers 200 to failures too. The username is the API key. */
public final class Vonage implements Dialect {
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

  private final String url;
  private final String authorization;

  public Vonage(Account account) {
    url = account.url("https://rest.nexmo.com", "/sms/json");
    authorization = Request.basic(account.require("username"), account.require("password"));
    account.require("from");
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
