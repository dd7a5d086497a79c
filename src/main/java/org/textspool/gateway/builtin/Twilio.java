package org.textspool.gateway.builtin;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.textspool.gateway.Account;
import org.textspool.gateway.Answer;
import org.textspool.gateway.Dialect;
import org.textspool.gateway.Form;
import org.textspool.gateway.Meaning;
import org.textspool.gateway.Outgoing;
import org.textspool.gateway.Request;
import org.textspool.message.Reply;

/** Twilio's Messages API. The username is the account SID, and the password its auth token. */
public final class Twilio implements Dialect {
  private static final Map<String, Meaning> CODES =
      Meaning.byCode(
          Map.of(
              Meaning.THROTTLED, "20429 21611",
              Meaning.FAULT, "14107 20503",
              Meaning.DOUBT, "20500",
              Meaning.STOP,
                  "20003 10001 20005 20006 20008 20403 20404 63038 21701 21704 21705 21609",
              Meaning.BAD_NUMBER, "21211 21604 21614 21265 21266 21268 21610 21612",
              Meaning.REJECTED, "21703 21602 21617 21408 21608"));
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
  public Reply judge(Answer answer, Outgoing message) {
    if (answer.isSuccess() && !answer.at("/sid").isEmpty()) {
      return Meaning.accepted(answer.at("/sid"));
    }
    String code = answer.at("/code");
    String words = answer.words("/code", "/message");
    if (code.equals(QUEUE_FULL)) {
      return new Reply.Throttled(
          words, requireNonNullElse(answer.retryAfter(), Duration.ofMinutes(1)));
    }
    Meaning usual = ABOUT_SENDER.contains(code) ? message.badSender() : Meaning.ofStatus(answer);
    return CODES.getOrDefault(code, usual).reply(answer, words);
  }

  @Override
  public Optional<String> refusal(Outgoing message) {
    return Dialect.overLength("Twilio", message.text().length(), 1600, "characters");
  }
}
