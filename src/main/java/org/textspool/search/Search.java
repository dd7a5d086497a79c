package org.textspool.search;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.MessageState;
import org.textspool.spool.StoredMessage;
import org.textspool.util.JsonText;

/** The questions that join what is on disk with what the history says. */
public record Search(MessageIndex index) {
  private static final Set<MessageState> ALL = EnumSet.allOf(MessageState.class);
  private static final int MOST_FILES_OF_A_NAME = 100;
  private static final int MOST_EVENTS_OF_A_NAME = 1000;

  /**
   * @param next the offset of the next page, if there is one
   * @param asOf set if files that came or changed after it may be missing
   */
  public record Matches(List<FoundMessage> messages, @Nullable Long next, @Nullable Instant asOf) {}

  /**
   * What goes under one name or id.
   *
   * @param state of the first file, or else of the last message that had the name
   * @param events oldest first
   */
  public record Story(String state, Listing<StoredMessage> files, List<JsonObject> events) {}

  /** Messages on disk, and then those of the past, each newest first. */
  public Matches find(Query query, Page page, Function<StoredMessage, MessageView> view)
      throws IOException {
    Filter filter = Filter.of(query);
    // One more than is shown tells whether there is a next page.
    int wanted = (int) Math.min(Integer.MAX_VALUE, page.end() + 1);
    Listing<StoredMessage> files = index.items(ALL, filter, new Page(0, wanted, true));
    Set<String> onDisk = idsOf(files.shown());
    Set<String> past =
        index.history(history -> newestIds(history, filter, wanted - files.shown().size(), onDisk));
    Map<String, List<HistoryEntry>> events =
        eventsOf(
            Set.of(), Stream.concat(onDisk.stream(), past.stream()).collect(Collectors.toSet()));
    List<FoundMessage> found = new ArrayList<>();
    files.shown().forEach(item -> found.add(describe(view.apply(item), events)));
    found.addAll(describe(past, events, files.asOf(), view));
    return new Matches(
        found.stream().skip(page.offset()).limit(page.limit()).toList(),
        found.size() > page.end() ? page.end() : null,
        files.asOf());
  }

  public Optional<Story> story(String nameOrId) throws IOException {
    Listing<StoredMessage> files =
        index.items(ALL, Filter.named(Set.of(nameOrId)), Page.first(MOST_FILES_OF_A_NAME));
    Set<String> names = idsOf(files.shown());
    names.add(nameOrId);
    List<HistoryEntry> events = newest(Filter.named(names), MOST_EVENTS_OF_A_NAME);
    // A receipt may have the message's id without the name of its file.
    if (names.addAll(byId(events).keySet())) {
      events = newest(Filter.named(names), MOST_EVENTS_OF_A_NAME);
    }
    List<JsonObject> oldestFirst = FoundMessage.oldestFirst(events);
    Optional<String> past =
        byId(events).values().stream()
            .findFirst()
            .map(last -> FoundMessage.past(last, files.asOf()).state());
    return files.shown().stream()
        .findFirst()
        .map(item -> item.state().label())
        .or(() -> past)
        .map(state -> new Story(state, files, oldestFirst));
  }

  /**
   * Newest first; of every kind if none is named. One for a sent message gains its {@code state}.
   */
  public Listing<JsonObject> events(Set<String> kinds, Filter filter, Page page)
      throws IOException {
    List<HistoryEntry> shown = index.history(history -> history.entries(kinds, filter, page));
    long total =
        page.offset() == 0 && shown.size() < page.limit()
            ? shown.size()
            : index.history(history -> history.count(kinds, filter));
    boolean sent = kinds.equals(Set.of(Outcomes.SENT));
    Map<String, List<HistoryEntry>> receipts =
        eventsOf(Outcomes.RECEIPTS, sent ? byId(shown).keySet() : Set.of());
    List<JsonObject> events = new ArrayList<>();
    for (HistoryEntry entry : shown) {
      HistoryEntry ending =
          Outcomes.ending(receipts.getOrDefault(entry.json().getString("id", ""), List.of()))
              .orElse(entry);
      JsonObject event = sent ? JsonText.with(entry.json(), "state", ending.event()) : entry.json();
      events.add(
          sent && Outcomes.isAwaitingReceipt(ending)
              ? JsonText.with(event, "delivery", Outcomes.UNKNOWN)
              : event);
    }
    return new Listing<>(total, events, page.end(), null);
  }

  public boolean historyHas(Filter filter) throws IOException {
    return !newest(filter, 1).isEmpty();
  }

  private List<HistoryEntry> newest(Filter filter, int limit) throws IOException {
    return index.history(history -> history.entries(Set.of(), filter, Page.first(limit)));
  }

  /** A file that is being tidied away has had its ending already. */
  private static FoundMessage describe(MessageView item, Map<String, List<HistoryEntry>> events) {
    List<HistoryEntry> own = events.getOrDefault(requireNonNullElse(item.id(), ""), List.of());
    return item.state().equals(MessageState.SENDING.label()) && Outcomes.ending(own).isPresent()
        ? FoundMessage.past(own, null)
        : FoundMessage.onDisk(item, own);
  }

  /** One that has no ending may still be on disk, edited so that its file no longer matches. */
  private List<FoundMessage> describe(
      Set<String> ids,
      Map<String, List<HistoryEntry>> events,
      @Nullable Instant asOf,
      Function<StoredMessage, MessageView> view)
      throws IOException {
    List<String> known = ids.stream().filter(events::containsKey).toList();
    Set<String> open =
        known.stream()
            .filter(id -> Outcomes.ending(requireNonNull(events.get(id))).isEmpty())
            .collect(Collectors.toSet());
    Map<String, FoundMessage> stored = new HashMap<>();
    if (!open.isEmpty()) {
      index
          .items(ALL, Filter.named(open), Page.ALL)
          .shown()
          .forEach(item -> stored.put(item.id(), describe(view.apply(item), events)));
    }
    return known.stream()
        .map(id -> stored.getOrDefault(id, FoundMessage.past(requireNonNull(events.get(id)), asOf)))
        .toList();
  }

  /** A message has any number of events, so more are read until there are enough messages. */
  private static Set<String> newestIds(
      HistorySearch history, Filter filter, int wanted, Set<String> except) throws IOException {
    if (wanted <= 0) {
      return Set.of();
    }
    for (long lines = 2L * wanted + except.size(); ; lines *= 4) {
      List<HistoryEntry> entries =
          history.entries(Set.of(), filter, Page.first((int) Math.min(Integer.MAX_VALUE, lines)));
      Set<String> ids =
          byId(entries).keySet().stream()
              .filter(id -> !except.contains(id))
              .limit(wanted)
              .collect(Collectors.toCollection(LinkedHashSet::new));
      if (ids.size() == wanted || entries.size() < lines) {
        return ids;
      }
    }
  }

  private Map<String, List<HistoryEntry>> eventsOf(Set<String> kinds, Set<String> ids)
      throws IOException {
    return ids.isEmpty()
        ? Map.of()
        : byId(index.history(history -> history.entries(kinds, Filter.named(ids), Page.ALL)));
  }

  private static Map<String, List<HistoryEntry>> byId(List<HistoryEntry> entries) {
    return entries.stream()
        .filter(entry -> entry.text("id") != null)
        .collect(
            Collectors.groupingBy(
                entry -> entry.json().getString("id"), LinkedHashMap::new, Collectors.toList()));
  }

  private static Set<String> idsOf(List<StoredMessage> items) {
    return items.stream()
        .map(StoredMessage::id)
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
