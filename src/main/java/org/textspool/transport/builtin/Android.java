package org.textspool.transport.builtin;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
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
  private static final Pattern CLOUD = Pattern.compile("(?i)[^/]*//api\\.sms-gate\\.app\\b.*");
  private static final Pattern UNCHECKED_NUMBERS =
      Pattern.compile("[?&]skipPhoneValidation=(?i:true|1)(&|$)");

  private final String url;
  private final boolean takesShortCodes;
  private final @Nullable String device;
  private final String authorization;

  public Android(Account account) {
    boolean cloud = CLOUD.matcher(account.require("url")).matches();
    // The server's documents give its address up to the version.
    url =
        account
            .url(null, cloud ? "/3rdparty/v1/messages" : "/message")
            .replaceFirst("(/3rdparty/v1)/?(?=\\?|$)", "$1/messages");
    takesShortCodes = UNCHECKED_NUMBERS.matcher(url).find();
    // A server picks a phone at random, and knows an id only for that phone.
    device =
        url.contains("/3rdparty/")
            ? account.require("device")
            : account.find("device").orElse(null);
    authorization =
        account
            .find("token")
            .map(token -> "Bearer " + token)
            .orElseGet(
                () -> Request.basic(account.require("username"), account.require("password")));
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
    return Request.postJson(url, authorization, sms);
  }

  @Override
  public SendResult resultOf(HttpReply reply, Outgoing message) {
    if (reply.status() == 409 || (reply.isSuccess() && !reply.at("/id").isEmpty())) {
      return ReplyClass.accepted(message.id());
    }
    String said = reply.at("/message").toLowerCase(Locale.ROOT);
    ReplyClass replyClass = ReplyClass.ofStatus(reply);
    boolean noPhone = said.contains("record not found") || said.contains("device");
    boolean deadPhone =
        said.contains("too old") || said.contains("oldest") || said.contains("fail");
    if ((reply.status() == 400 && noPhone) || (reply.status() == 503 && deadPhone)) {
      replyClass = ReplyClass.STOP;
    }
    return replyClass.result(reply, reply.describe("/message") + cure(reply.status()));
  }

  /** Without a plus, the server would read the digits as a Russian number. */
  @Override
  public Optional<String> refusal(Outgoing message) {
    return message.message().to().isShortCode() && !takesShortCodes
        ? Optional.of(
            "this gateway cannot send to a short code: add ?skipPhoneValidation=true to its url,"
                + " or route the message to another")
        : Optional.empty();
  }

  private String cure(int status) {
    if (status == 401 && authorization.startsWith("Bearer")) {
      return " (a server's token expires after 15 minutes: give username and password in its place,"
          + " or keep a token-file fresh)";
    }
    return status == 404
        ? " (the path is /message on a phone, and /api/3rdparty/v1/messages on a private server)"
        : "";
  }

  /** The request's body. */
  public record Sms(
      String id,
      List<String> phoneNumbers,
      Map<String, String> textMessage,
      @Nullable Long ttl,
      @Nullable String deviceId) {}
}
