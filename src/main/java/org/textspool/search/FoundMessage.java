package org.textspool.search;

import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.textspool.events.MessageEvent;
import org.textspool.message.Reply;

/**
 * A message of the past or the present, as {@code find} gives it.
 *
 * @param time of its last event, or else of its queueing
 * @param storedAs with {@code dueAt}, only for one that is on disk
 * @param text of one that is on disk, or if the history keeps texts
 * @param delivery {@code unknown} for a sent one whose receipt was asked for and has not come
 * @param written set for a file that makes no message
 * @param events oldest first, as are the replies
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
    @Nullable RawContent written,
    List<JsonObject> events,
    List<Reply> replies) {

  FoundMessage with(List<Reply> answers) {
    return new FoundMessage(
        state, id, file, storedAs, to, ref, text, time, dueAt, reason, delivery, written, events,
        answers);
  }

  /** A message that went while its file was being read is a past one. */
  static FoundMessage onDisk(MessageView view, List<MessageEvent> newestFirst) {
    if (view.state().equals(MessageState.SENDING.label())
        && Outcomes.ending(newestFirst).isPresent()) {
      return past(newestFirst);
    }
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
        oldestFirst(newestFirst),
        List.of());
  }

  static FoundMessage past(List<MessageEvent> newestFirst) {
    Optional<MessageEvent> ending = Outcomes.ending(newestFirst);
    MessageEvent last = ending.orElse(newestFirst.get(0));
    return new FoundMessage(
        ending.isPresent() ? last.kind().label() : Outcomes.REMOVED,
        last.id(),
        last.file(),
        null,
        latest(MessageEvent.Content::to, newestFirst),
        latest(MessageEvent.Content::ref, newestFirst),
        latest(MessageEvent.Content::text, newestFirst),
        last.time(),
        null,
        last.reason().isEmpty() ? null : last.reason(),
        Outcomes.isAwaitingReceipt(last) ? Outcomes.UNKNOWN : null,
        null,
        oldestFirst(newestFirst),
        List.of());
  }

  /** Those of one millisecond come in the reverse of the order that they are given in. */
  static List<JsonObject> oldestFirst(List<MessageEvent> newestFirst) {
    List<MessageEvent> events = new ArrayList<>(newestFirst);
    Collections.reverse(events);
    return events.stream()
        .sorted(Comparator.comparing(MessageEvent::time))
        .map(History::json)
        .toList();
  }

  private static @Nullable String latest(
      Function<MessageEvent.Content, @Nullable String> member, List<MessageEvent> newestFirst) {
    return newestFirst.stream()
        .map(MessageEvent::content)
        .filter(Objects::nonNull)
        .map(member)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
