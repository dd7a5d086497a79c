package org.textspool.transport.builtin;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.textspool.message.SendResult;
import org.textspool.transport.Account;
import org.textspool.transport.Dialect;
import org.textspool.transport.HttpReply;
import org.textspool.transport.Outgoing;
import org.textspool.transport.ReplyClass;
import org.textspool.transport.Request;

/** SMS Gateway for Android, on the phone itself or through its server. It de-duplicates by id. */
public final class Android implements Dialect {
  private final String url;
  private final @Nullable String device;
  private final UnaryOperator<Request> signIn;

  public Android(Account account) {
    url = account.url(null, "/message");
    // A server picks a phone at random, and knows an id only for that phone.
    device =
        url.contains("/3rdparty/")
            ? account.require("device")
            : account.find("device").orElse(null);
    String token = account.find("token").orElse(null);
    if (token == null) {
      String username = account.require("username");
      String password = account.require("password");
      signIn = request -> request.withBasic(username, password);
    } else {
      signIn = request -> request.with("Authorization", "Bearer " + token);
    }
  }

  @Override
  public Request request(Outgoing message) {
    Sms sms =
        new Sms(
            message.id(),
            List.of(message.to()),
            Map.of("text", message.text()),
            message.validityIn(ChronoUnit.SECONDS, 5, Integer.MAX_VALUE),
            device);
    return signIn.apply(Request.postJson(url, sms));
  }

  @Override
  public SendResult judge(HttpReply answer, Outgoing message) {
    if (answer.status() == 409 || (answer.isSuccess() && !answer.at("/id").isEmpty())) {
      return ReplyClass.accepted(message.id());
    }
    String said = answer.at("/message").toLowerCase(Locale.ROOT);
    ReplyClass replyClass = ReplyClass.ofStatus(answer);
    boolean noPhone = said.contains("record not found") || said.contains("device");
    boolean deadPhone =
        said.contains("too old") || said.contains("oldest") || said.contains("fail");
    if ((answer.status() == 400 && noPhone) || (answer.status() == 503 && deadPhone)) {
      replyClass = ReplyClass.STOP;
    }
    return replyClass.reply(answer, answer.words("/message"));
  }

  /** Without a plus, the server would read the digits as a Russian number. */
  @Override
  public Optional<String> refusal(Outgoing message) {
    return message.message().to().isShortCode()
        ? Optional.of("this gateway cannot send to a short code: route it to another")
        : Optional.empty();
  }

  /** The request's body. */
  public record Sms(
      String id,
      List<String> phoneNumbers,
      Map<String, String> textMessage,
      @Nullable Long ttl,
      @Nullable String deviceId) {}
}
