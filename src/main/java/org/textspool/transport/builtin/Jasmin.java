package org.textspool.transport.builtin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;

import java.nio.charset.Charset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Alphabets;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Receipt;
import org.textspool.message.Receipt.State;
import org.textspool.message.Segments;
import org.textspool.message.SendResult;
import org.textspool.transport.Account;
import org.textspool.transport.Answer;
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

/** Jasmin's HTTP API, which throttles with a 403. */
public final class Jasmin implements Dialect, CallbackDialect {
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

  /** Jasmin's own id takes the name {@code id}. */
  private static final String OUR_ID = "our-id";

  private final String url;
  private final String username;
  private final String password;
  private final @Nullable String receiptUrl;

  public Jasmin(Account account) {
    url = account.url(null, "/send");
    username = account.require("username");
    password = account.require("password");
    receiptUrl = account.receiptUrl().orElse(null);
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
    if (receiptUrl != null) {
      // Level 3 asks for both the SMS centre's answer and the handset's.
      form.add("dlr", "yes")
          .add("dlr-url", receiptUrl + "&" + OUR_ID + "=" + message.id())
          .add("dlr-level", 3)
          .add("dlr-method", "POST");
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

  @Override
  public List<Receipt> receipts(Call call) throws BadInputException {
    String status = call.require("message_status");
    State state =
        switch (status) {
          case "DELIVRD" -> State.DELIVERED;
          case "UNDELIV", "REJECTD", "EXPIRED", "DELETED" -> State.UNDELIVERED;
          case "ESME_ROK" -> State.PASSING;
          // Jasmin forgets the receipt's address at a refusal, so no other call follows one.
          default -> status.startsWith("ESME_") ? State.UNDELIVERED : State.PASSING;
        };
    String error = call.text("err");
    String reason = error.matches("0*|ND") ? status : status + " err:" + error;
    return List.of(Receipt.of(call.text(OUR_ID), call.text("id"), state, reason));
  }

  @Override
  public List<IncomingMessage> incoming(Call call) throws BadInputException {
    byte[] whole = contentOf(call);
    // Jasmin joins only parts whose header begins 05 00 03, and hands on the others with theirs.
    byte[] header = UserDataHeader.ofPart(whole);
    byte[] content = Arrays.copyOfRange(whole, header.length, whole.length);
    String decoded = textOf(content, codingOf(call));
    boolean binary = decoded == null;
    String text = decoded == null ? HexFormat.of().formatHex(content) : decoded;
    IncomingMessage message =
        IncomingMessage.of(call.text("id"), call.require("from"), call.text("to"), text, null);
    return List.of(UserDataHeader.apply(header, binary ? message.asBinary() : message));
  }

  @Override
  public Answer answer() {
    return new Answer("text/plain", "ACK/Jasmin");
  }

  /** Null for binary data. SMPP names the codings below 16, and GSM 03.38 the others. */
  private static @Nullable String textOf(byte[] content, int coding) {
    int alphabet =
        switch (coding >> 4) {
          case 0 -> coding;
          case 1, 2, 3, 4, 5, 6, 7 -> coding & 0x0C;
          case 0xE -> 8;
          case 0xF -> coding & 0x04;
          default -> 0;
        };
    String bytes = new String(content, ISO_8859_1);
    return switch (alphabet) {
      case 1, 3 -> bytes;
      // Some centres label plain text as data, and a STOP in it must still count.
      case 2, 4 -> bytes.matches("[ -~\\r\\n]+") ? bytes : null;
      case 6 -> new String(content, Charset.forName("ISO-8859-5"));
      case 7 -> new String(content, Charset.forName("ISO-8859-8"));
      case 8 -> new String(content, UTF_16BE);
      default -> Alphabets.receivedGsm(content);
    };
  }

  private static byte[] contentOf(Call call) throws BadInputException {
    if (call.bytes("binary").isEmpty()) {
      return call.bytes("content")
          .orElseThrow(() -> new BadInputException("the call has no content"));
    }
    try {
      return HexFormat.of().parseHex(call.text("binary"));
    } catch (IllegalArgumentException e) {
      throw new BadInputException("binary is not in hex");
    }
  }

  /** The manual has it in digits, and the code sends one raw byte. */
  private static int codingOf(Call call) {
    byte[] raw = call.bytes("coding").orElse(new byte[0]);
    return raw.length == 1 && !Character.isDigit(raw[0])
        ? Byte.toUnsignedInt(raw[0])
        : call.number("coding");
  }
}
