package org.textspool.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.util.JsonText;
import org.textspool.util.Sha256;

/** One line of the history, built up from the facts that its event has. */
public final class HistoryLine {
  /** True in the {@code sent} line of a message for which a receipt is to be expected. */
  public static final String RECEIPT_ASKED = "receiptAsked";

  private static final String ID_KEY = "\"id\":\"";

  private final Event event;
  private final Instant time;
  private final String id;
  private final FileName file;
  private long execution;
  private int attempt;
  private boolean receiptAsked;
  private String reason = "";
  private @Nullable String gateway;
  private @Nullable String gatewayId;
  private @Nullable Message message;
  private @Nullable String sender;
  private @Nullable String user;
  private @Nullable String reply;

  public HistoryLine(Event event, Instant time, String id, FileName file) {
    this.event = event;
    this.time = time;
    this.id = id;
    this.file = file;
  }

  /** For a request, with its number among the message's. */
  public HistoryLine attempt(int number, String through, @Nullable String idThere) {
    attempt = number;
    gateway = through;
    gatewayId = idThere;
    return this;
  }

  /** The id in a stored line, found without parsing it; empty if the line is torn. */
  public static String idIn(String line) {
    int start = line.indexOf(ID_KEY) + ID_KEY.length();
    int end = line.indexOf('"', start);
    return start < ID_KEY.length() || end < 0 ? "" : line.substring(start, end);
  }

  public HistoryLine in(long executionId) {
    execution = executionId;
    return this;
  }

  public HistoryLine awaitingReceipt(boolean asked) {
    receiptAsked = asked;
    return this;
  }

  public HistoryLine because(String why) {
    reason = why;
    return this;
  }

  /** The message is null for a file that makes no sense. */
  public HistoryLine about(@Nullable Message content, @Nullable String from) {
    message = content;
    sender = from;
    return this;
  }

  public HistoryLine replied(@Nullable String start) {
    reply = start;
    return this;
  }

  /** For what a person did. */
  public HistoryLine by(String who) {
    user = who;
    return this;
  }

  String id() {
    return id;
  }

  String toJson(boolean withText) {
    return JsonText.line(
        json -> {
          json.write("time", time.truncatedTo(ChronoUnit.MILLIS).toString())
              .write("event", event.label())
              .write("id", id)
              .write("file", file.original().toString());
          if (execution > 0) {
            json.write("execution", execution);
          }
          if (attempt > 0) {
            json.write("attempt", attempt);
          }
          JsonText.optional(json, "gateway", gateway);
          JsonText.optional(json, "gatewayId", gatewayId);
          if (receiptAsked) {
            json.write(RECEIPT_ASKED, true);
          }
          JsonText.optional(json, "reply", reply);
          JsonText.optional(json, "from", sender);
          if (message != null) {
            json.write("to", message.to().address());
            JsonText.optional(json, "ref", message.ref());
            message.fit().writeTo(json);
            json.write("textSha256", Sha256.hex(message.text().getBytes(UTF_8)));
            Segments segments = Segments.of(message.text());
            json.write("segments", segments.count())
                .write("encoding", segments.unicode() ? "ucs-2" : "gsm-7");
            JsonText.optional(json, "text", withText ? message.text() : null);
          }
          JsonText.optional(json, "reason", reason.isEmpty() ? null : reason);
          JsonText.optional(json, "by", user);
        });
  }
}
