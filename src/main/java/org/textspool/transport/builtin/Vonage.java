package org.textspool.transport.builtin;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
              ReplyClass.STOP, "4 14 32 8 9 11 23 29",
              ReplyClass.BAD_NUMBER, "7 33"));
  private static final Pattern WAIT = Pattern.compile("wait \\[ ?([0-9]{1,9}) ?]");
  private static final Pattern SHARED_FIELD =
      Pattern.compile("(?i)api.?(key|secret)|username|password");
  private static final Pattern SENDER = Pattern.compile("(?i)\\bfrom\\b|sender");

  private final String url;
  private final String key;
  private final String secret;

  public Vonage(Account account) {
    url = account.url("https://rest.nexmo.com", "/sms/json");
    key = account.require("username");
    secret = account.require("password");
    account.require("from");
  }

  @Override
  public Request request(Outgoing message) {
    Form form =
        new Form()
            .add("to", message.toDigits())
            .add("from", String.valueOf(message.from()).replaceFirst("^\\+", ""))
            .add("text", message.text())
            .add("type", message.isUnicode() ? "unicode" : "text")
            .add("message-class", message.message().flash() ? 0 : null)
            .add("ttl", message.validityIn(ChronoUnit.MILLIS, 20_000, 604_800_000))
            .add("client-ref", message.id());
    return Request.post(url, form).withBasic(key, secret);
  }

  @Override
  public SendResult judge(HttpReply answer, Outgoing message) {
    List<String> parts = new ArrayList<>();
    while (!answer.at("/messages/" + parts.size() + "/status").isEmpty()) {
      parts.add("/messages/" + parts.size());
    }
    List<String> refused =
        parts.stream().filter(part -> !answer.at(part + "/status").equals("0")).toList();
    if (parts.isEmpty()) {
      return refusal(answer, message, "/error-code", "/error-code-label");
    }
    if (refused.isEmpty()) {
      return ReplyClass.accepted(
          parts.stream()
              .map(part -> answer.at(part + "/message-id"))
              .collect(Collectors.joining(",")));
    }
    String first = refused.get(0);
    if (refused.size() < parts.size()) {
      String words = answer.words(first + "/status", first + "/error-text");
      return new SendResult.InDoubt("only some parts were taken, " + words, true);
    }
    return refusal(answer, message, first + "/status", first + "/error-text");
  }

  @Override
  public Optional<String> refusal(Outgoing message) {
    return Dialect.overLength("Vonage", message.text().length(), 3200, "characters");
  }

  @Override
  public int usualMaxSegments() {
    return 6;
  }

  private static SendResult refusal(
      HttpReply answer, Outgoing message, String codeAt, String textAt) {
    String code = answer.at(codeAt);
    String text = answer.at(textAt);
    String words = answer.words(codeAt, textAt);
    Matcher wait = WAIT.matcher(text);
    if (code.equals("1") && wait.find()) {
      return new SendResult.Throttled(words, Duration.ofMillis(Long.parseLong(wait.group(1))));
    }
    boolean aboutField = code.equals("2") || code.equals("3");
    ReplyClass replyClass =
        code.matches("[1-9][0-9]?") ? ReplyClass.REJECTED : ReplyClass.ofStatus(answer);
    if (aboutField && SHARED_FIELD.matcher(text).find()) {
      replyClass = ReplyClass.STOP;
    } else if (code.equals("15") || (aboutField && SENDER.matcher(text).find())) {
      replyClass = message.badSender();
    }
    return CODES.getOrDefault(code, replyClass).reply(answer, words);
  }
}
