package org.textspool.delivery;

import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.HistoryLine;
import org.textspool.format.MessageReader;
import org.textspool.message.Message;
import org.textspool.message.SendResult;
import org.textspool.spool.Attempt;
import org.textspool.spool.Claim;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.ReasonFile;
import org.textspool.spool.Stores;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;
import org.textspool.util.Printable;

/** Finishes what an owner that died left claimed. Every step can be cut off and repeated. */
public final class Recovery {
  static final String CHANGED_AFTER_SENDING =
      "a file was written to after it had been sent, and is queued again as a new message;"
          + " have its producer write a dot-name and rename it";
  private static final SendResult LOST_IN_FLIGHT =
      new SendResult.InDoubt("the run ended while the request was in flight", true);

  private final Bookkeeper books;
  private final Stores stores;
  private final Tally tally;

  /** The last line that the history has for each claimed message. */
  private final Map<String, JsonObject> logged = new HashMap<>();

  Recovery(Bookkeeper books, Tally tally) {
    this.books = books;
    this.stores = books.stores();
    this.tally = tally;
  }

  void run() throws IOException {
    List<Claim> claims = stores.claims().leftOver();
    readHistoryOf(claims);
    for (Claim claim : claims) {
      JournalEntry entry = stores.journal().find(claim.id()).orElse(null);
      if (stores.claims().isBackAlready(claim)) {
        stores.claims().delete(claim);
      } else if (entry == null) {
        books.putBack(claim, null);
      } else {
        finish(claim, entry);
      }
    }
    if (stores.claims().isShared()) {
      // The other entries may be those of messages that other nodes have in hand.
      return;
    }
    Set<String> claimed = claims.stream().map(Claim::id).collect(Collectors.toSet());
    for (JournalEntry entry : stores.journal().entries()) {
      if (!entry.isWaiting() && !claimed.contains(entry.id())) {
        stores.journal().forget(entry.id());
      }
    }
    forgetWithdrawn(stores, Instant.MAX);
  }

  /** Drops the entries, last touched before the given time, of files that someone took away. */
  static void forgetWithdrawn(Stores stores, Instant before) throws IOException {
    for (JournalEntry entry : stores.journal().entries()) {
      if (entry.isWaiting()
          && entry.last().time().isBefore(before)
          && stores
              .inbox()
              .version(entry.name())
              .filter(entry.content().version()::equals)
              .isEmpty()) {
        stores.journal().forgetIfStill(entry);
      }
    }
  }

  static String undeletable(Claim claim, IOException failure) {
    return Printable.line(
        "%s was sent but cannot be deleted (%s); it will not be sent again. Remove %s by hand"
            .formatted(claim.name(), Disk.cause(failure), claim.path()));
  }

  private void finish(Claim claim, JournalEntry found) throws IOException {
    JournalEntry entry = found;
    if (found.last().result() == Event.SENDING) {
      Attempt lost = found.last().answered(LOST_IN_FLIGHT, books.time().now());
      entry = found.after(lost, found.attempts().plusDoubt(true), null);
      stores.journal().record(entry);
    }
    Attempt last = entry.last();
    boolean unlogged = !isLogged(entry);
    boolean inDoubt = last.result() == Event.IN_DOUBT;
    Message message = unlogged || last.result() != Event.SENT ? messageIn(claim) : null;
    if (unlogged && last.result() != Event.RETRIED) {
      books.log(HistoryLine.ofAttempt(entry), message, last.gateway());
    }
    if (inDoubt && (unlogged || found.last().result() == Event.SENDING)) {
      tally.add(MessageReport.of(MessageReport.IN_DOUBT, claim, message, last.reason()));
    }
    Optional<String> hold =
        inDoubt
            ? RetryPolicy.reasonToHold(last.holdInDoubt(), entry.attempts(), last.reason())
            : Optional.empty();
    if (last.result() == Event.SENT) {
      deleteSent(claim, entry);
    } else if (last.result() == Event.REJECTED) {
      shelve(claim, entry, message, Outcome.FAILED, last.reason());
    } else if (hold.isPresent()) {
      shelve(claim, entry, message, Outcome.HELD, hold.get());
    } else {
      books.putBack(claim, entry);
    }
  }

  private void deleteSent(Claim claim, JournalEntry entry) {
    try {
      tally.notice(
          books.deleteSent(claim, entry.content())
              ? "messages that an earlier run had sent were deleted, and not sent again"
              : CHANGED_AFTER_SENDING);
    } catch (IOException e) {
      tally.notice(undeletable(claim, e));
    }
  }

  private void shelve(
      Claim claim, JournalEntry entry, @Nullable Message message, Outcome outcome, String reason)
      throws IOException {
    Event event = outcome == Outcome.HELD ? Event.HELD : Event.FAILED;
    Instant now = books.time().now();
    JsonObject lastLine = logged.getOrDefault(claim.id(), JsonValue.EMPTY_JSON_OBJECT);
    if (!event.label().equals(JsonText.text(lastLine, "event"))) {
      HistoryLine line = new HistoryLine(event, now, claim.id(), claim.name());
      books.log(line.in(entry.last().execution()).because(reason), message, entry.last().gateway());
    }
    ReasonFile note =
        new ReasonFile(claim.id(), now, reason, entry.attempts(), entry.content().sha256());
    books.shelve(claim, event, note);
    tally.add(MessageReport.of(outcome.label(), claim, message, reason));
  }

  /** A line without a number is an outcome or a retry, which follows the attempt that it is for. */
  private boolean isLogged(JournalEntry entry) {
    JsonObject line = logged.get(entry.id());
    Instant time = line == null ? null : JsonText.instant(line, "time");
    if (line == null || time == null) {
      return false;
    }
    return line.containsKey("attempt")
        ? line.getInt("attempt") >= entry.attempts().requests()
        : time.toEpochMilli() >= entry.last().time().toEpochMilli();
  }

  private void readHistoryOf(List<Claim> claims) throws IOException {
    Set<String> ids = new HashSet<>();
    Instant earliest = Instant.MAX;
    for (Claim claim : claims) {
      Instant time = stores.journal().find(claim.id()).map(e -> e.last().time()).orElse(null);
      if (time != null) {
        ids.add(claim.id());
        earliest = time.isBefore(earliest) ? time : earliest;
      }
    }
    if (!ids.isEmpty()) {
      stores
          .history()
          .read(
              LocalDate.ofInstant(earliest, ZoneOffset.UTC),
              line -> ids.contains(HistoryLine.idIn(line)),
              line -> logged.merge(line.getString("id"), line, Recovery::later));
    }
  }

  /** The nodes of a group write to separate files, so the order of reading is not that of time. */
  private static JsonObject later(JsonObject first, JsonObject second) {
    return Instant.parse(second.getString("time")).isBefore(Instant.parse(first.getString("time")))
        ? first
        : second;
  }

  /** Null if it cannot be read under today's settings, which costs the history some detail. */
  private @Nullable Message messageIn(Claim claim) {
    try {
      byte[] content = QueueFolder.read(claim.path(), MessageReader.MAX_BYTES);
      return books.screening().reader().read(claim.name().original().toString(), content);
    } catch (IOException | BadInputException e) {
      return null;
    }
  }
}
