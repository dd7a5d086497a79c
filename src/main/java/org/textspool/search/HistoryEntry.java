package org.textspool.search;

import jakarta.json.JsonObject;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.util.JsonText;

/**
 * A line of the history as it was read. One that is not about a message has only a time and an
 * event.
 *
 * @param place its offset in its file, which orders the lines of one millisecond
 */
record HistoryEntry(JsonObject json, Instant time, String log, long place) {
  static final Comparator<HistoryEntry> NEWEST_FIRST =
      Comparator.comparing(HistoryEntry::time)
          .thenComparing(HistoryEntry::log)
          .thenComparingLong(HistoryEntry::place)
          .reversed();

  /** Empty for a line that is torn, or is no event. */
  static Optional<HistoryEntry> parse(String line, String log, long place) {
    try {
      return JsonText.parse(line)
          .filter(json -> JsonText.text(json, "event") != null)
          .map(
              json ->
                  new HistoryEntry(json, Instant.parse(json.getString("time", "")), log, place));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  String event() {
    return json.getString("event");
  }

  @Nullable String text(String member) {
    return JsonText.text(json, member);
  }

  Filter.Facts facts() {
    List<String> names = new ArrayList<>();
    Optional.ofNullable(text("id")).ifPresent(names::add);
    Optional.ofNullable(text("file")).ifPresent(names::add);
    return new Filter.Facts(names, text("to"), text("ref"), json.getString("reason", ""), time);
  }
}
