package org.textspool.transport.builtin;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Receipt;
import org.textspool.message.SendResult;
import org.textspool.transport.Account;
import org.textspool.transport.Call;
import org.textspool.transport.CallbackDialect;
import org.textspool.transport.Dialect;
import org.textspool.transport.Form;
import org.textspool.transport.HttpReply;
import org.textspool.transport.Outgoing;
import org.textspool.transport.ReplyClass;
import org.textspool.transport.Request;
import org.textspool.transport.UserDataHeader;
import org.textspool.util.BadInputException;

/** Kannel's sendsms interface. */
public final class Kannel implements Dialect, CallbackDialect {
  private static final int DELIVERED = 1;
  private static final int FAILED = 2;
  private static final int REFUSED = 16;

  /** Delivered, failed, buffered, taken by the SMS centre, and refused by it. */
  private static final int EVERY_RECEIPT = DELIVERED + FAILED + 4 + 8 + REFUSED;

  /** An SMPP receipt ends with the start of the message's text, which is not ours to keep. */
  private static final Pattern SMPP_RECEIPT = Pattern.compile("(?i)\\bstat:\\w*( +err:\\w*)?");

  private final String url;
  private final String username;
  private final String password;
  private final @Nullable String receiptUrl;

  public Kannel(Account account) {
    url = account.url(null, "/cgi-bin/sendsms");
    username = account.require("username");
    password = account.require("password");
    receiptUrl = account.receiptUrl().orElse(null);
  }

  @Override
  public Request request(Outgoing message) {
    Form query =
        new Form()
            .add("username", username)
            .add("password", password)
            .add("to", message.to())
            .add("from", message.from())
            .add("text", message.text())
            .add("charset", "UTF-8")
            .add("coding", message.isUnicode() ? 2 : 0)
            .add("mclass", message.message().flash() ? 0 : null)
            .add("validity", message.validityIn(ChronoUnit.MINUTES, 1, 63 * 7 * 24 * 60));
    if (receiptUrl != null) {
      query
          .add("dlr-mask", EVERY_RECEIPT)
          .add("dlr-url", receiptUrl + "&id=" + message.id() + "&type=%d&reply=%A");
    }
    return Request.get(query.appendedTo(url));
  }

  @Override
  public SendResult resultOf(HttpReply reply, Outgoing message) {
    String body = reply.body();
    if (reply.isSuccess() && body.startsWith("3:")) {
      return new SendResult.Accepted(
          null, "Kannel queued messages for later delivery: its link to the SMS centre is down");
    }
    ReplyClass replyClass = ReplyClass.ofStatus(reply);
    if (body.contains("Denied receivers")
        || body.contains("denied by")
        || body.contains("receiver number")) {
      replyClass = ReplyClass.BAD_NUMBER;
    } else if (reply.isSuccess() && (body.startsWith("0:") || body.startsWith("Sent."))) {
      replyClass = ReplyClass.ACCEPTED;
    } else if (body.startsWith("Charset or body")) {
      replyClass = ReplyClass.REJECTED;
    } else if (body.startsWith("Sending failed")) {
      replyClass = ReplyClass.FAULT;
    } else if (reply.status() == 400 || body.startsWith("Not routable")) {
      replyClass = ReplyClass.STOP;
    }
    return replyClass.result(reply, reply.describe());
  }

  @Override
  public List<Receipt> receipts(Call call) throws BadInputException {
    // A set of bits: later releases add 32 for "expired" and 64 for "unknown" to a failure's 2.
    int type = Call.numberIn(call.require("type"));
    Receipt.State state = (type & DELIVERED) == 0 ? Receipt.State.PASSING : Receipt.State.DELIVERED;
    if ((type & (FAILED | REFUSED)) != 0) {
      state = Receipt.State.UNDELIVERED;
    }
    Matcher smpp = SMPP_RECEIPT.matcher(call.text("reply"));
    String reason = smpp.find() ? smpp.group() : call.text("reply");
    if (reason.isEmpty() && state == Receipt.State.UNDELIVERED) {
      reason = (type & REFUSED) != 0 ? "refused by the SMS centre" : "the network gave no reason";
    }
    return List.of(Receipt.of(call.require("id"), "", state, reason));
  }

  @Override
  public List<IncomingMessage> incoming(Call call) throws BadInputException {
    byte[] body =
        call.bytes("body")
            .orElseThrow(() -> new BadInputException("the call has no field named body"));
    Optional<Charset> charset = charsetOf(call);
    String time = call.text("time");
    IncomingMessage message =
        IncomingMessage.of(
            call.text("id"),
            call.require("from"),
            call.text("to"),
            charset
                .map(known -> new String(body, known))
                .orElseGet(() -> HexFormat.of().formatHex(body)),
            time.matches("[0-9]{1,11}") ? Instant.ofEpochSecond(Long.parseLong(time)) : null);
    return List.of(
        UserDataHeader.apply(
            call.bytes("udh").orElse(new byte[0]),
            charset.isPresent() ? message : message.asBinary()));
  }

  /** Empty for binary data, which Kannel calls 8-BIT. */
  private static Optional<Charset> charsetOf(Call call) {
    String name = call.text("charset");
    if (name.isEmpty()) {
      int coding = call.number("coding");
      return coding == 1 ? Optional.empty() : Optional.of(coding == 2 ? UTF_16BE : UTF_8);
    }
    try {
      return Optional.of(Charset.forName(name));
    } catch (IllegalArgumentException unknown) {
      return Optional.empty();
    }
  }

  /** Kannel's own default, beyond which it cuts the text and still accepts it. */
  @Override
  public int usualMaxSegments() {
    return 1;
  }

  @Override
  public String beforeRaisingMaxSegments() {
    return "max-messages and concatenation = true for Kannel's sendsms-user";
  }
}
