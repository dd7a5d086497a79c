package org.textspool.transport.builtin;

import static java.nio.charset.StandardCharsets.UTF_16BE;

import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.message.Segments;
import org.textspool.message.SendResult;
import org.textspool.transport.Account;
import org.textspool.transport.Dialect;
import org.textspool.transport.Form;
import org.textspool.transport.HttpReply;
import org.textspool.transport.Outgoing;
import org.textspool.transport.ReplyClass;
import org.textspool.transport.Request;

/** Jasmin's HTTP API, which throttles with a 403. */
public final class Jasmin implements Dialect {
  private static final Pattern SUCCESS = Pattern.compile("Success \"([^\"]*)\"");
  private static final List<Map.Entry<Pattern, ReplyClass>> ERRORS =
      List.of(
          error("User throughput exceeded", ReplyClass.THROTTLED),
          error("Argument \\[to]|Value filter.*destination_address", ReplyClass.BAD_NUMBER),
          error(
              "Long content not auth|Value filter.*\\(content|Invalid hex-content",
              ReplyClass.REJECTED),
          error(
              "Failover route has no|InterceptorPB not connected|Cannot send submit_sm",
              ReplyClass.FAULT),
          error(
              "Authorization failed|Value filter|Argument \\[|Mandatory argument|hex-content"
                  + "|No route found|InterceptorPB not set|Failed running interception",
              ReplyClass.STOP));

  private final String url;
  private final String username;
  private final String password;

  public Jasmin(Account account) {
    url = account.url(null, "/send");
    username = account.require("username");
    password = account.require("password");
  }

  @Override
  public Request request(Outgoing message) {
    Form form =
        new Form()
            .add("username", username)
            .add("password", password)
            .add("to", message.to())
            .add("from", message.from())
            .add("validity-period", message.validityIn(ChronoUnit.MINUTES, 1, 63 * 7 * 24 * 60));
    if (message.isUnicode()) {
      form.add("coding", 8)
          .add("hex-content", HexFormat.of().formatHex(message.text().getBytes(UTF_16BE)));
    } else {
      form.add("content", message.text());
    }
    return Request.post(url, form);
  }

  @Override
  public SendResult resultOf(HttpReply reply, Outgoing message) {
    Matcher success = SUCCESS.matcher(reply.body());
    if (reply.isSuccess() && success.lookingAt()) {
      return ReplyClass.accepted(success.group(1));
    }
    ReplyClass replyClass =
        ERRORS.stream()
            .filter(error -> error.getKey().matcher(reply.body()).find())
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(ReplyClass.ofStatus(reply));
    return replyClass.result(reply, reply.describe());
  }

  /** Jasmin cuts parts at fixed offsets, through a character that takes two units if need be. */
  @Override
  public Optional<String> refusal(Outgoing message) {
    if (!message.hasMoreSegmentsThan(1)) {
      return Optional.empty();
    }
    Segments segments = Segments.of(message.text());
    int full = segments.unicode() ? 67 : 153;
    return segments.sizes().stream().limit(segments.count() - 1L).allMatch(size -> size == full)
        ? Optional.empty()
        : Optional.of(
            "Jasmin would cut a character in two between the parts of this text:"
                + " add or remove a character near its start");
  }

  /** Jasmin's own default, beyond which it drops the rest and still answers Success. */
  @Override
  public int usualMaxSegments() {
    return 5;
  }

  @Override
  public String beforeRaisingMaxSegments() {
    return "long_content_max_parts in Jasmin";
  }

  private static Map.Entry<Pattern, ReplyClass> error(String reason, ReplyClass replyClass) {
    return Map.entry(Pattern.compile(reason), replyClass);
  }
}
