package org.textspool.transport.builtin;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.textspool.message.SendResult;
import org.textspool.transport.Account;
import org.textspool.transport.Dialect;
import org.textspool.transport.Form;
import org.textspool.transport.HttpReply;
import org.textspool.transport.Outgoing;
import org.textspool.transport.ReplyClass;
import org.textspool.transport.Request;

/** Twilio's Messages API. The username is the account SID, and the password its auth token. */
public final class Twilio implements Dialect {
  private static final Map<String, ReplyClass> CODES =
      ReplyClass.byCode(
          Map.of(
              ReplyClass.THROTTLED, "20429 21611",
              ReplyClass.FAULT, "14107 20503",
              ReplyClass.DOUBT, "20500",
              ReplyClass.STOP,
                  "20003 10001 20005 20006 20008 20403 20404 63038 21701 21704 21705 21609",
              ReplyClass.BAD_NUMBER, "21211 21604 21614 21265 21266 21268 21610 21612",
              ReplyClass.REJECTED, "21703 21602 21617 21408 21608"));
  private static final Set<String> ABOUT_SENDER =
      Set.of("21212", "21603", "21606", "21659", "21660", "21661");
  private static final String QUEUE_FULL = "21611";

  private final String url;
  private final String sid;
  private final String password;

  public Twilio(Account account) {
    sid = account.require("username");
    password = account.find("token").orElseGet(() -> account.require("password"));
    url =
        account.url(
            "https://api.twilio.com",
            "/2010-04-01/Accounts/" + Form.escape(sid) + "/Messages.json");
    account.require("from");
  }

  @Override
  public Request request(Outgoing message) {
    boolean service = String.valueOf(message.from()).matches("MG\\p{XDigit}{32}");
    Form form =
        new Form()
            .add("To", message.to())
            .add(service ? "MessagingServiceSid" : "From", message.from())
            .add("Body", message.text())
            .add("ValidityPeriod", message.validityIn(ChronoUnit.SECONDS, 1, 36_000));
    return Request.post(url, form).withBasic(sid, password);
  }

  @Override
  public SendResult judge(HttpReply answer, Outgoing message) {
    if (answer.isSuccess() && !answer.at("/sid").isEmpty()) {
      return ReplyClass.accepted(answer.at("/sid"));
    }
    String code = answer.at("/code");
    String words = answer.words("/code", "/message");
    if (code.equals(QUEUE_FULL)) {
      return new SendResult.Throttled(
          words, requireNonNullElse(answer.retryAfter(), Duration.ofMinutes(1)));
    }
    ReplyClass usual =
        ABOUT_SENDER.contains(code) ? message.badSender() : ReplyClass.ofStatus(answer);
    return CODES.getOrDefault(code, usual).reply(answer, words);
  }

  @Override
  public Optional<String> refusal(Outgoing message) {
    return Dialect.overLength("Twilio", message.text().length(), 1600, "characters");
  }
}
