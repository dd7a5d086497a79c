package org.textspool.transport;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.textspool.message.SendResult;

/** The classes that a gateway's replies fall into. */
public enum ReplyClass {
  ACCEPTED,
  THROTTLED,
  /** Surely not taken, and worth another try. */
  FAULT,
  /** Answered with an error, after which it may have been taken all the same. */
  DOUBT,
  /** Most likely taken, with no usable answer to say so. */
  UNKNOWN,
  REJECTED,
  /** Rejected for its recipient, which no setting can be to blame for. */
  BAD_NUMBER,
  STOP;

  private static final Pattern BLAMES_RECIPIENT =
      Pattern.compile("(?i)recipient|destination|number|msisdn|opted.out|unsubscribed");
  private static final Pattern BLAMES_SETTING =
      Pattern.compile("(?i)sender|source|from|src|originator|missing|required|unverified");

  /** What the status alone says, for a reply that the gateway's documents do not list. */
  public static ReplyClass ofStatus(HttpReply answer) {
    int status = answer.status();
    return switch (status) {
      case 429, 503 -> THROTTLED;
      case 401, 402, 403, 404, 405, 407, 415 -> STOP;
      case 408, 425 -> FAULT;
      case 500, 502, 520 -> DOUBT;
      case 504, 524 -> UNKNOWN;
      default ->
          switch (status / 100) {
            case 2 -> UNKNOWN;
            case 4 -> blamesRecipient(answer.body()) ? BAD_NUMBER : REJECTED;
            case 5 -> FAULT;
            default -> STOP;
          };
    };
  }

  /** A table from codes, which are given with blanks between them. */
  public static Map<String, ReplyClass> byCode(Map<ReplyClass, String> codes) {
    Map<String, ReplyClass> table = new HashMap<>();
    codes.forEach(
        (replyClass, list) ->
            Arrays.stream(list.split(" ")).forEach(c -> table.put(c, replyClass)));
    return Map.copyOf(table);
  }

  public static SendResult accepted(String gatewayId) {
    return new SendResult.Accepted(gatewayId.isEmpty() ? null : gatewayId, null);
  }

  public SendResult reply(HttpReply answer, String reason) {
    return switch (this) {
      case ACCEPTED -> accepted("");
      case THROTTLED -> new SendResult.Throttled(reason, answer.retryAfter());
      case FAULT -> new SendResult.PassingFault(reason);
      case DOUBT -> new SendResult.InDoubt(reason, false);
      case UNKNOWN ->
          new SendResult.InDoubt((answer.isSuccess() ? "unclear reply, " : "") + reason, true);
      case REJECTED -> new SendResult.Rejected(reason, false);
      case BAD_NUMBER -> new SendResult.Rejected(reason, true);
      case STOP -> new SendResult.Fatal(reason);
    };
  }

  private static boolean blamesRecipient(String body) {
    return BLAMES_RECIPIENT.matcher(body).find() && !BLAMES_SETTING.matcher(body).find();
  }
}
