package org.textspool.transport.builtin;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.textspool.message.SendResult;
import org.textspool.transport.Account;
import org.textspool.transport.Dialect;
import org.textspool.transport.Form;
import org.textspool.transport.HttpReply;
import org.textspool.transport.Outgoing;
import org.textspool.transport.ReplyClass;
import org.textspool.transport.Request;

/**
 * Twilio's Messages API. The credentials are the account SID and auth token, or an API key and its
 * secret.
 */
public final class Twilio implements Dialect {
  private static final Map<String, ReplyClass> CODES =
      ReplyClass.byCode(
          Map.of(
              ReplyClass.THROTTLED, "20429 21611",
              ReplyClass.FAULT, "14107 20503",
              ReplyClass.DOUBT, "20500",
              ReplyClass.STOP,
                  "20003 10001 20005 20006 20008 20403 20404 63038 21701 21704 21705 21609"
                      + " 21212 21603 21606 21659 21660 21661 21612 21703 21408 21608",
              ReplyClass.BAD_NUMBER, "21211 21604 21614 21265 21266 21268 21610",
              ReplyClass.REJECTED, "21602 21617"));
  private static final Pattern SERVICE = Pattern.compile("MG\\p{XDigit}{32}");
  private static final String QUEUE_FULL = "21611";

  private final String url;
  private final String authorization;

  public Twilio(Account account) {
    String sid = account.require("username");
    authorization =
        Request.basic(sid, account.find("token").orElseGet(() -> account.require("password")));
    url =
        account.url(
            "https://api.twilio.com",
            "/2010-04-01/Accounts/" + Form.escape(sid) + "/Messages.json");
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
}
