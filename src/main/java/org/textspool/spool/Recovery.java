package org.textspool.spool;

import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.textspool.events.Event;
import org.textspool.events.EventLog;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.SendResult;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;
import org.textspool.util.Printable;

/** Finishes what an owner that died left claimed. Every step can be cut off and repeated. */
public final class Recovery {
  private static final SendResult LOST_IN_FLIGHT =
      new SendResult.InDoubt("the run ended while the request was in flight", true);

  /**
   * A kill may come before the request has left, and a gateway's silence makes that likely. So such
   * attempts count towards holding a message only when it has had this many in doubt.
   */
  private static final int KILLS_EXCUSED = 7;

  private final QueueLayout layout;
  private final Spool spool;
  private final Journal journal;
  private final EventLog history;
  private final Context context;

  /** What recovery needs from the run that it is part of. */
  public interface Context {
    /** Adds the message and its sender, if the file can be read under today's settings. */
    ClaimedFile parse(ClaimedFile file, String gateway);

    /** Hears how the last attempt ended, before the file is moved or deleted. */
    default void onResult(ClaimedFile file, Event result) throws IOException {}

    void report(MessageReport report);

    void notice(String text);
  }

  Recovery(Spool spool, EventLog history, Context context) {
    this.spool = spool;
    this.layout = spool.layout();
    this.journal = spool.journal();
    this.history = history;
    this.context = context;
  }

  /** Answers whether there were any dead nodes. */
  public boolean recoverDeadNodes() throws IOException {
    List<Claims> taken = spool.lock().takeOverFromDead();
    for (Claims claims : taken) {
      new Recovery(spool.with(claims), history, context).recover();
      if (Disk.list(claims.folder()).isEmpty()) {
        Files.delete(claims.folder());
      }
    }
    return !taken.isEmpty();
  }

  /** To be called before the first claim. */
  public void recover() throws IOException {
    new Splitter(spool).recover();
    List<Claim> claims = spool.claims().leftOver();
    Map<String, JsonObject> lastLines = LastLines.of(claims, journal, history);
    for (Claim claim : claims) {
      JournalEntry entry = journal.find(claim.id()).orElse(null);
      if (spool.claims().isBackAlready(claim)) {
        spool.claims().delete(claim);
      } else if (entry == null) {
        spool.putBack(claim);
      } else {
        JsonObject lastLine = lastLines.getOrDefault(claim.id(), JsonValue.EMPTY_JSON_OBJECT);
        finish(claim, withReplyFrom(lastLine, entry), lastLine);
      }
    }
  }

  /** A node that was fenced off in mid-request can tell only the history that its message went. */
  private JournalEntry withReplyFrom(JsonObject lastLine, JournalEntry entry) throws IOException {
    if (entry.last().result() != Event.SENDING
        || !Event.SENT.label().equals(JsonText.text(lastLine, "event"))
        || !LastLines.isLogged(entry, lastLine)) {
      return entry;
    }
    SendResult accepted = new SendResult.Accepted(JsonText.text(lastLine, "gatewayId"), null);
    JournalEntry sent = entry.answered(accepted, spool.now(), entry.attempts(), null);
    journal.record(sent);
    return sent;
  }

  /** Adds the lines that a {@code hold} or {@code drop} did not live to write. */
  public void finishHolds() throws IOException {
    new UnfinishedHolds(layout).finish(history, context, spool.now());
  }

  /** Drops the entries of files that someone took away, once no node can have them in hand. */
  public void forgetWithdrawn() throws IOException {
    Instant before = spool.now().minus(Duration.ofHours(1));
    journal.forEach(
        entry -> {
          if (entry.isWaiting()
              && entry.last().time().isBefore(before)
              && !isStillNeeded(entry)
              && !spool.claims().isClaimed(entry.id())) {
            journal.forgetIfStill(entry);
          }
        });
  }

  public static String changedAfterSending(ClaimedFile file) {
    return Printable.line(
        "%s was written to while it was being sent. Its first %d bytes went, and the whole file is queued again as a new message; have its producer write a dot-name and rename it"
            .formatted(file.claim().name().original(), file.content().version().size()));
  }

  public static String undeletable(Claim claim, IOException failure) {
    return Printable.line(
        "%s was sent but cannot be deleted (%s); it will not be sent again. Remove %s by hand"
            .formatted(claim.name(), Disk.cause(failure), claim.path()));
  }

  private boolean isStillNeeded(JournalEntry entry) throws IOException {
    FileName name = entry.name();
    if (name.embeddedId().filter(entry.id()::equals).isPresent()) {
      // Whatever such a file is changed to, it must not go under the id in its name again.
      return Stream.of(layout.root(), layout.failed().folder(), layout.held().folder())
          .anyMatch(folder -> Files.exists(name.in(folder)));
    }
    return FileVersion.of(name.in(layout.root()))
        .filter(entry.content().version()::equals)
        .isPresent();
  }

  private void finish(Claim claim, JournalEntry found, JsonObject lastLine) throws IOException {
    JournalEntry entry = found.last().result() == Event.SENDING ? lostInFlight(found) : found;
    Attempt last = entry.last();
    ClaimedFile file =
        context.parse(
            new ClaimedFile(claim, bytesOf(claim), entry.content(), entry, null, null),
            last.gateway());
    context.onResult(file, last.result());
    boolean logged = LastLines.isLogged(entry, lastLine);
    boolean inDoubt = last.result() == Event.IN_DOUBT;
    if (!logged && last.result() != Event.RETRIED) {
      spool.log(file, entry.toHistoryLine());
    }
    if (inDoubt && (!logged || found.last().result() == Event.SENDING)) {
      context.report(MessageReport.of(MessageReport.IN_DOUBT, file, last.reason()));
    }
    Optional<String> hold =
        inDoubt && !last.awaitsEvidence()
            ? last.policy().reasonToHold(entry.attempts(), last.reason())
            : Optional.empty();
    if (last.result() == Event.SENT) {
      delete(file);
    } else if (last.result() == Event.REJECTED) {
      shelve(file, Event.FAILED, last, last.reason(), lastLine);
    } else if (hold.isPresent()) {
      shelve(file, Event.HELD, last, hold.get(), lastLine);
    } else if (isDeferred(entry) && (!logged || lastLine.containsKey("attempt"))) {
      spool.defer(file, last.execution(), last.reason());
    } else {
      spool.putBack(claim);
    }
  }

  /** The wait counts from now, since nobody may have been listening for a receipt until now. */
  private JournalEntry lostInFlight(JournalEntry leaving) throws IOException {
    Duration wait = leaving.last().terms().doubtWait();
    boolean excused = !wait.isZero() && leaving.attempts().inDoubt() < KILLS_EXCUSED;
    Instant now = spool.now();
    JournalEntry entry =
        leaving.answered(
            LOST_IN_FLIGHT,
            now,
            leaving.attempts().plusDoubt(!excused),
            wait.isZero() ? null : now.plus(wait));
    spool.doubts().note(leaving);
    journal.record(entry);
    return entry;
  }

  private static boolean isDeferred(JournalEntry entry) {
    return entry.dueAt() != null
        && (entry.attempts().deferrals() > 0 || entry.last().awaitsEvidence());
  }

  private void delete(ClaimedFile sent) {
    try {
      context.notice(
          spool.delete(sent)
              ? "messages that an earlier run had sent were deleted, and not sent again"
              : changedAfterSending(sent));
      spool.doubts().forget(sent.id());
    } catch (IOException e) {
      context.notice(undeletable(sent.claim(), e));
    }
  }

  private void shelve(
      ClaimedFile file, Event event, Attempt last, String reason, JsonObject lastLine)
      throws IOException {
    if (event.label().equals(JsonText.text(lastLine, "event"))) {
      spool.moveToDeadLetters(file, event, reason);
    } else {
      spool.shelve(file, event, last.execution(), reason);
    }
    context.report(MessageReport.of(event.label(), file, reason));
  }

  /** Empty if it cannot be read, which only costs the history some detail. */
  static ByteBuffer bytesOf(Claim claim) {
    try {
      return ByteBuffer.wrap(QueueFolder.read(claim.path(), MessageReader.MAX_BYTES));
    } catch (IOException e) {
      return ByteBuffer.allocate(0);
    }
  }
}
