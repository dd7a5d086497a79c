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
  /** Most likely taken, with no usable reply to say so. */
  UNKNOWN,
  REJECTED,
  /** Rejected for its recipient, which no setting can be to blame for. */
  BAD_NUMBER,
  /** Rejected because the recipient has opted out at the gateway. */
  UNSUBSCRIBED,
  /**
   * Refused for a cause that might hold for every message: the account, sender, region or route.
   */
  STOP;

  /**
   * A 503 from a proxy that had passed the request on: Envoy's, unless it never connected, Heroku's
   * and Fastly's.
   */
  private static final Pattern PASSED_ON =
      Pattern.compile(
          "(?i)reset before headers(?!\\. reset reason: (overflow|(\\w+ )?connection"
              + " (failure|timeout)))|herokucdn\\.com/error-pages/application-error|\\bH1[23]\\b|first"
              + " byte timeout");

  /** Nginx finishes the handshake, and then refuses the client certificate with a 400. */
  private static final Pattern BLAMES_CERTIFICATE =
      Pattern.compile("No required SSL certificate|SSL certificate error");

  private static final Pattern BLAMES_RECIPIENT =
      Pattern.compile("(?i)recipient|destination|number|msisdn|opted.out|unsubscribed");
  private static final Pattern BLAMES_SETTING =
      Pattern.compile("(?i)sender|source|from|src|originator|missing|required|unverified");

  /** What the status alone says, for a reply that the gateway's documents do not list. */
  public static ReplyClass ofStatus(HttpReply reply) {
    int status = reply.status();
    return switch (status) {
      case 429 -> THROTTLED;
      case 503 -> PASSED_ON.matcher(reply.body()).find() ? UNKNOWN : THROTTLED;
      case 401, 402, 403, 404, 405, 407, 415, 495, 496 -> STOP;
      case 408, 425 -> FAULT;
      case 500, 502, 520 -> DOUBT;
      // A 303 points to the result of a request that has been acted on.
      case 303, 504, 524 -> UNKNOWN;
      default ->
          switch (status / 100) {
            case 2 -> UNKNOWN;
            case 4 -> ofRejection(reply.body());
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

  public SendResult result(HttpReply reply, String reason) {
    return switch (this) {
      case ACCEPTED -> accepted("");
      case THROTTLED -> new SendResult.Throttled(reason, reply.retryAfter());
      case FAULT -> new SendResult.PassingFault(reason);
      case DOUBT -> new SendResult.InDoubt(reason, false);
      case UNKNOWN ->
          new SendResult.InDoubt((reply.isSuccess() ? "unclear reply, " : "") + reason, true);
      case REJECTED -> new SendResult.Rejected(reason, false);
      case BAD_NUMBER -> new SendResult.Rejected(reason, true);
      case UNSUBSCRIBED -> new SendResult.Rejected(reason, true, true);
      case STOP -> new SendResult.Fatal(reason);
    };
  }

  private static ReplyClass ofRejection(String body) {
    if (BLAMES_CERTIFICATE.matcher(body).find()) {
      return STOP;
    }
    return BLAMES_RECIPIENT.matcher(body).find() && !BLAMES_SETTING.matcher(body).find()
        ? BAD_NUMBER
        : REJECTED;
  }
}
