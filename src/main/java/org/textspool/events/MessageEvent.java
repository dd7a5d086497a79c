package org.textspool.events;

import jakarta.json.stream.JsonGenerator;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.message.Teams;
import org.textspool.message.TextFit;
import org.textspool.util.JsonText;
import org.textspool.util.Sha256;

/**
 * One thing that happened to a message, as the history and hooks tell it.
 *
 * @param file the producer's name for it
 * @param execution zero outside of one
 * @param request null unless it is an attempt or a receipt
 * @param content null for a file that makes no sense
 * @param reason empty if there is none
 * @param by the person who did it
 * @param team empty for none
 */
public record MessageEvent(
    Instant time,
    Event kind,
    String id,
    String file,
    long execution,
    @Nullable Request request,
    @Nullable Content content,
    String reason,
    @Nullable String by,
    String team) {

  /**
   * @param attempt its number among the message's; zero for a receipt
   * @param reply the start of an accepted reply that gave no id
   * @param unsubscribed undelivered because the recipient has opted out at the gateway
   */
  public record Request(
      int attempt,
      String gateway,
      @Nullable String gatewayId,
      boolean receiptAsked,
      @Nullable String reply,
      boolean unsubscribed) {}

  /**
   * @param textHash keyed with the secret of the queue, so null until the event is recorded
   * @param segments zero where the history of an earlier release does not say
   */
  public record Content(
      @Nullable String from,
      String to,
      @Nullable String ref,
      TextFit fit,
      @Nullable String textHash,
      int segments,
      @Nullable String encoding,
      @Nullable String text) {

    /** The sender is the one that it bears at its gateway. */
    public static Content of(Message message, @Nullable String sender) {
      Segments segments = Segments.of(message.text());
      return new Content(
          sender,
          message.to().address(),
          message.ref(),
          message.fit(),
          null,
          segments.count(),
          segments.encoding(),
          message.text());
    }

    Content recorded(UnaryOperator<String> keyed, boolean withText) {
      String hash = text == null ? textHash : keyed.apply(Sha256.hex(text));
      return new Content(from, to, ref, fit, hash, segments, encoding, withText ? text : null);
    }

    private void writeTo(JsonGenerator json) {
      JsonText.optional(json, "from", from);
      json.write("to", to);
      JsonText.optional(json, "ref", ref);
      fit.writeTo(json);
      JsonText.optional(json, "textHash", textHash);
      if (segments > 0) {
        json.write("segments", segments);
      }
      JsonText.optional(json, "encoding", encoding);
      JsonText.optional(json, "text", text);
    }
  }

  public static MessageEvent of(
      Event kind, Instant time, String id, FileName file, @Nullable Content content) {
    return new MessageEvent(
        time, kind, id, file.original().toString(), 0, null, content, "", null, Teams.NONE);
  }

  public MessageEvent in(long executionId) {
    return new MessageEvent(time, kind, id, file, executionId, request, content, reason, by, team);
  }

  public MessageEvent through(Request made) {
    return new MessageEvent(time, kind, id, file, execution, made, content, reason, by, team);
  }

  public MessageEvent because(String why) {
    return new MessageEvent(time, kind, id, file, execution, request, content, why, by, team);
  }

  public MessageEvent ofTeam(String owner) {
    return new MessageEvent(time, kind, id, file, execution, request, content, reason, by, owner);
  }

  public MessageEvent doneBy(String person) {
    return new MessageEvent(
        time, kind, id, file, execution, request, content, reason, person, team);
  }

  /** As the history and hooks get it: with the keyed hash of its text. */
  public MessageEvent recorded(UnaryOperator<String> keyed, boolean withText) {
    Content rest = content == null ? null : content.recorded(keyed, withText);
    return new MessageEvent(time, kind, id, file, execution, request, rest, reason, by, team);
  }

  /** The members that the history documents. */
  public void writeTo(JsonGenerator json) {
    json.write("time", time.truncatedTo(ChronoUnit.MILLIS).toString())
        .write("event", kind.label())
        .write("id", id)
        .write("file", file);
    Teams.write(json, team);
    if (execution > 0) {
      json.write("execution", execution);
    }
    if (request != null) {
      writeRequest(request, json);
    }
    if (content != null) {
      content.writeTo(json);
    }
    JsonText.optional(json, "reason", reason.isEmpty() ? null : reason);
    JsonText.optional(json, "by", by);
  }

  private static void writeRequest(Request request, JsonGenerator json) {
    if (request.attempt() > 0) {
      json.write("attempt", request.attempt());
    }
    json.write("gateway", request.gateway());
    JsonText.optional(json, "gatewayId", request.gatewayId());
    if (request.receiptAsked()) {
      json.write("receiptAsked", true);
    }
    JsonText.optional(json, "reply", request.reply());
    if (request.unsubscribed()) {
      json.write("unsubscribed", true);
    }
  }
}
