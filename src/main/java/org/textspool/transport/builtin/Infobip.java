package org.textspool.transport.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Segments;
import org.textspool.message.SendResult;
import org.textspool.transport.Account;
import org.textspool.transport.Dialect;
import org.textspool.transport.HttpReply;
import org.textspool.transport.Outgoing;
import org.textspool.transport.ReplyClass;
import org.textspool.transport.Request;

/** Infobip's SMS API, version 3, where a 200 can carry a rejection. The token is the API key. */
public final class Infobip implements Dialect {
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

  private final String url;
  private final String authorization;

  public Infobip(Account account) {
    url = account.url(null, "/sms/3/messages");
    authorization = "App " + account.require("token");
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
            options.isEmpty() ? null : options);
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

  /** One element of the request's messages. */
  public record Sms(
      @Nullable String sender,
      List<Map<String, String>> destinations,
      Map<String, String> content,
      @Nullable Map<String, Object> options) {}
}
