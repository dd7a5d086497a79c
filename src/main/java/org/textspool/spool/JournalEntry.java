package org.textspool.spool;

import static java.util.Objects.requireNonNullElse;

import jakarta.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.HistoryLine;
import org.textspool.message.FileName;
import org.textspool.message.ReceiptTerms;
import org.textspool.message.SendResult;
import org.textspool.util.JsonText;

/**
 * All that is known about a message that was tried and is still on disk.
 *
 * @param dueAt when it may be tried again
 * @param boundTo the only gateway that it may use: one that may have it already, or that a person
 *     chose
 */
public record JournalEntry(
    String id,
    FileName name,
    Fingerprint content,
    Attempts attempts,
    Attempt last,
    @Nullable Instant dueAt,
    @Nullable String boundTo) {

  /** Whether the file belongs in the queue, to be tried again under this id. */
  public boolean isWaiting() {
    return last.result() != Event.SENDING && last.result() != Event.SENT;
  }

  /** The entry once its request has ended. */
  public JournalEntry answered(
      SendResult result, Instant now, Attempts counts, @Nullable Instant due) {
    boolean binds = result instanceof SendResult.InDoubt && last.policy() != InDoubtPolicy.REROUTE;
    return new JournalEntry(
        id, name, content, counts, last.answered(result), due, binds ? last.gateway() : boundTo);
  }

  /** Whether it waits in the queue for evidence, and must not go again without any. */
  boolean mayBeHeldLater() {
    return last.awaitsEvidence() && last.policy() == InDoubtPolicy.HOLD;
  }

  /** Whether all that it records is that a limit kept the message back. */
  public boolean isOnlyKeptBack() {
    return last.result() == Event.DEFERRED && attempts.requests() == 0;
  }

  /**
   * The end of its back-off. A limit's time is only for show, since the limit may have been raised.
   */
  public @Nullable Instant notBefore() {
    return last.result() == Event.DEFERRED ? null : dueAt;
  }

  JournalEntry keptBack(String reason, Instant now, Instant until) {
    if (last.awaitsEvidence()) {
      // Its policy has yet to apply, and may be to hold it.
      return this;
    }
    Attempt none =
        new Attempt(
            Event.DEFERRED, now, 0, last.gateway(), last.policy(), reason, null, ReceiptTerms.NONE);
    return new JournalEntry(id, name, content, attempts, none, until, boundTo);
  }

  JournalEntry named(FileName other) {
    return new JournalEntry(id, other, content, attempts, last, dueAt, boundTo);
  }

  /** The same entry, matching no file any more. */
  JournalEntry outdated() {
    return new JournalEntry(
        id,
        name,
        new Fingerprint(new FileVersion(-1, 0), content.sha256()),
        attempts,
        last,
        dueAt,
        boundTo);
  }

  /** Whether a worker has begun a later attempt than this entry knows of. */
  boolean isOvertakenBy(JournalEntry other) {
    return !other.isWaiting() || other.attempts.requests() > attempts.requests();
  }

  HistoryLine toHistoryLine() {
    return new HistoryLine(last.result(), last.time(), id, name)
        .attempt(attempts.requests(), last.gateway(), last.gatewayId())
        .awaitingReceipt(last.result() == Event.SENT && last.terms().asked())
        .in(last.execution())
        .because(last.reason());
  }

  public String toJson() {
    return JsonText.line(
        json -> {
          json.write("id", id)
              .write("name", name.escaped())
              .write("size", content.version().size())
              .write("modified", content.version().modifiedNanos())
              .write("sha256", content.sha256())
              .write("result", last.result().label())
              .write("time", last.time().toEpochMilli())
              .write("execution", last.execution())
              .write("gateway", last.gateway())
              .write("hold", last.policy() == InDoubtPolicy.HOLD)
              .write("reason", last.reason());
          JsonText.optional(json, "gatewayId", last.gatewayId());
          JsonText.optional(json, "dueAt", dueAt);
          attempts.writeTo(json);
          if (!last.terms().equals(ReceiptTerms.NONE)) {
            json.write("receiptAsked", last.terms().asked())
                .write("doubtWait", last.terms().doubtWait().toMillis());
          }
          if (last.policy() == InDoubtPolicy.REROUTE) {
            json.write("reroute", true);
          }
          if (!Objects.equals(boundTo, impliedBinding(attempts, last))) {
            json.write("boundTo", requireNonNullElse(boundTo, ""));
          }
        });
  }

  public static JournalEntry from(JsonObject json) {
    InDoubtPolicy policy =
        json.getBoolean("reroute", false) ? InDoubtPolicy.REROUTE : InDoubtPolicy.RESEND;
    Attempt last =
        new Attempt(
            Event.labelled(json.getString("result")),
            Instant.ofEpochMilli(JsonText.number(json, "time")),
            JsonText.number(json, "execution"),
            json.getString("gateway"),
            json.getBoolean("hold") ? InDoubtPolicy.HOLD : policy,
            json.getString("reason"),
            JsonText.text(json, "gatewayId"),
            new ReceiptTerms(
                json.getBoolean("receiptAsked", false),
                Duration.ofMillis(JsonText.number(json, "doubtWait"))));
    Attempts attempts = Attempts.from(json);
    String boundTo = json.getString("boundTo", impliedBinding(attempts, last));
    FileVersion version =
        new FileVersion(JsonText.number(json, "size"), JsonText.number(json, "modified"));
    return new JournalEntry(
        json.getString("id"),
        new FileName(json.getString("name")),
        new Fingerprint(version, json.getString("sha256")),
        attempts,
        last,
        JsonText.instant(json, "dueAt"),
        "".equals(boundTo) ? null : boundTo);
  }

  /** What a line without {@code boundTo} means, as release 0.1.0 reads and writes them. */
  private static @Nullable String impliedBinding(Attempts attempts, Attempt last) {
    return attempts.inDoubt() > 0 && !last.gateway().isEmpty() ? last.gateway() : null;
  }
}
