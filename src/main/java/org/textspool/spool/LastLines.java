package org.textspool.spool;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.textspool.events.Event;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryLine;
import org.textspool.events.StoredLine;
import org.textspool.util.JsonText;

/** How far the history had come with each claimed message when its owner died. */
final class LastLines {
  private LastLines() {}

  /** A line without a number is an outcome or a retry, which follows the attempt that it is for. */
  static boolean isLogged(JournalEntry entry, JsonObject line) {
    Instant time = JsonText.instant(line, "time");
    if (time == null) {
      return false;
    }
    if (entry.last().result() == Event.SENT && entry.attempts().inDoubt() > 0) {
      // An attempt that evidence has settled has two lines with one number.
      return Event.SENT.label().equals(JsonText.text(line, "event"));
    }
    return line.containsKey("attempt")
        ? line.getInt("attempt") >= entry.attempts().requests()
        : time.toEpochMilli() >= entry.last().time().toEpochMilli();
  }

  /** By id, for the claims that have been tried. */
  static Map<String, JsonObject> of(List<Claim> claims, Journal journal, EventLog history)
      throws IOException {
    Set<String> ids = new HashSet<>();
    Instant earliest = Instant.MAX;
    for (Claim claim : claims) {
      Instant time = journal.find(claim.id()).map(entry -> entry.last().time()).orElse(null);
      if (time != null) {
        ids.add(claim.id());
        earliest = time.isBefore(earliest) ? time : earliest;
      }
    }
    Map<String, JsonObject> lines = new HashMap<>();
    if (!ids.isEmpty()) {
      history.readAll(
          LocalDate.ofInstant(earliest, ZoneOffset.UTC),
          line -> ids.contains(HistoryLine.idIn(line)) && !new StoredLine(line).isReceipt(),
          line -> lines.merge(line.getString("id"), line, LastLines::later));
    }
    return lines;
  }

  /** The nodes of a group write to separate files, so the order of reading is not that of time. */
  private static JsonObject later(JsonObject first, JsonObject second) {
    return Instant.parse(second.getString("time")).isBefore(Instant.parse(first.getString("time")))
        ? first
        : second;
  }
}
