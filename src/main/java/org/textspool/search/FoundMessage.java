package org.textspool.search;

import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A message of the past or the present, as {@code find} gives it.
 *
 * @param time of its last event, or else of its queueing
 * @param storedAs with {@code dueAt}, only for one that is on disk
 * @param text of one that is on disk, or if the history keeps texts
 * @param delivery {@code unknown} for a sent one whose receipt was asked for and has not come
 * @param written set for a file that makes no message
 * @param events oldest first
 */
public record FoundMessage(
    String state,
    @Nullable String id,
    @Nullable String file,
    @Nullable String storedAs,
    @Nullable String to,
    @Nullable String ref,
    @Nullable String text,
    Instant time,
    @Nullable Instant dueAt,
    @Nullable String reason,
    @Nullable String delivery,
    @Nullable Written written,
    List<JsonObject> events) {
  static FoundMessage onDisk(MessageView view, List<HistoryEntry> newestFirst) {
    return new FoundMessage(
        view.state(),
        view.id(),
        view.file(),
        view.storedAs(),
        view.to(),
        view.ref(),
        view.text(),
        newestFirst.isEmpty() ? view.queuedAt() : newestFirst.get(0).time(),
        view.dueAt(),
        view.reason(),
        null,
        view.written(),
        oldestFirst(newestFirst));
  }

  /**
   * @param asOf set if its file may have moved since the folders were looked at
   */
  static FoundMessage past(List<HistoryEntry> newestFirst, @Nullable Instant asOf) {
    Optional<HistoryEntry> ending = Outcomes.ending(newestFirst);
    HistoryEntry last = ending.orElse(newestFirst.get(0));
    String state =
        ending
            .map(HistoryEntry::event)
            .orElse(
                asOf != null && !last.time().isBefore(asOf)
                    ? Outcomes.stateAfter(last.event())
                    : Outcomes.REMOVED);
    return new FoundMessage(
        state,
        last.text("id"),
        latest("file", newestFirst),
        null,
        latest("to", newestFirst),
        latest("ref", newestFirst),
        latest("text", newestFirst),
        last.time(),
        null,
        last.text("reason"),
        Outcomes.isAwaitingReceipt(last) ? Outcomes.UNKNOWN : null,
        null,
        oldestFirst(newestFirst));
  }

  static List<JsonObject> oldestFirst(List<HistoryEntry> entries) {
    return entries.stream()
        .sorted(HistoryEntry.NEWEST_FIRST.reversed())
        .map(HistoryEntry::json)
        .toList();
  }

  private static @Nullable String latest(String member, List<HistoryEntry> newestFirst) {
    return newestFirst.stream()
        .map(entry -> entry.text(member))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
