package org.textspool.upgrade;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.message.Attempts;
import org.textspool.message.FileName;
import org.textspool.message.InDoubtPolicy;
import org.textspool.message.ReceiptTerms;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.ReasonFile;
import org.textspool.store.Attempt;
import org.textspool.store.MessageRow;
import org.textspool.store.MessageRow.State;
import org.textspool.store.Past;
import org.textspool.store.Transaction;
import org.textspool.util.JsonText;

/** A line of the journal: all that was known about a message that had been tried. */
record OldEntry(JsonObject json) {
  FileName name() {
    return new FileName(json.getString("name"));
  }

  /** For the file that has its name in the queue. An id in a name must never go with a new text. */
  boolean isOf(MessageRow found) {
    MessageRow.File file = found.file();
    boolean same =
        file.sha256().isEmpty()
            ? file.version().equals(version())
            : file.sha256().equals(json.getString("sha256"));
    boolean carriesId = file.name().embeddedId().filter(found.id()::equals).isPresent();
    return result() != Event.SENT && (carriesId || (same && result() != Event.REJECTED));
  }

  MessageRow rowOf(MessageRow found, boolean claimed) {
    MessageRow.File file = found.file();
    String sha256 = json.getString("sha256");
    Attempt last = last(claimed);
    Attempts attempts = Attempts.from(json);
    String boundTo = json.getString("boundTo", attempts.inDoubt() > 0 ? last.gateway() : "");
    // A limit's time was only for show.
    boolean keptBack = result() == Event.DEFERRED;
    State state =
        result() == Event.SENT
            ? State.SENT
            : result() == Event.SENDING ? State.SENDING : State.WAITING;
    return found
        .with(
            new MessageRow.File(
                Place.QUEUE,
                file.name(),
                sha256.equals(file.sha256()) ? file.version() : version(),
                sha256,
                version().modifiedNanos()),
            found.facts())
        .with(
            new Past(
                attempts,
                last,
                keptBack ? null : JsonText.instant(json, "dueAt"),
                null,
                boundTo.isEmpty() ? null : boundTo,
                false,
                false))
        .becoming(state, keptBack ? "" : last.reason(), last.time())
        .inHandOf(claimed || state == State.SENDING ? OldClaims.NODE : null);
  }

  /** The attempt of a held or failed message, if a receipt or a look-up could still settle it. */
  static @Nullable Attempt doubtOf(QueueLayout layout, String id) throws IOException {
    return JsonText.read(layout.state("doubts").resolve(id))
        .map(
            doubt ->
                new Attempt(
                    Event.IN_DOUBT,
                    Instant.parse(doubt.getString("left")),
                    0,
                    doubt.getString("gateway"),
                    InDoubtPolicy.HOLD,
                    "",
                    null,
                    new ReceiptTerms(true, Duration.ofMillis(JsonText.number(doubt, "wait")))))
        .orElse(null);
  }

  /**
   * The oldest reason files do not say which gateway may have the message, but the history does.
   */
  static @Nullable String bindingOf(ReasonFile why, Transaction tx) throws IOException {
    String noted = why.boundTo();
    if (noted != null || why.attempts().inDoubt() == 0) {
      return "".equals(noted) ? null : noted;
    }
    return tx.first(
            "SELECT gateway FROM event WHERE message = ? AND kind = 'in-doubt' ORDER BY seq DESC",
            row -> row.text("gateway"),
            why.id())
        .orElse(null);
  }

  private Attempt last(boolean claimed) {
    InDoubtPolicy other =
        json.getBoolean("reroute", false) ? InDoubtPolicy.REROUTE : InDoubtPolicy.RESEND;
    // The policy has yet to apply to a doubt that is still claimed, as it has to one that waits.
    long least = claimed && result() == Event.IN_DOUBT ? 1 : 0;
    return new Attempt(
        result(),
        Instant.ofEpochMilli(JsonText.number(json, "time")),
        JsonText.number(json, "execution"),
        json.getString("gateway"),
        json.getBoolean("hold") ? InDoubtPolicy.HOLD : other,
        json.getString("reason"),
        JsonText.text(json, "gatewayId"),
        new ReceiptTerms(
            json.getBoolean("receiptAsked", false),
            Duration.ofMillis(Math.max(least, JsonText.number(json, "doubtWait")))));
  }

  private Event result() {
    return Event.labelled(json.getString("result"));
  }

  private FileVersion version() {
    return new FileVersion(JsonText.number(json, "size"), JsonText.number(json, "modified"));
  }
}
