package org.textspool.index;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.textspool.events.Event;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryPolicy;
import org.textspool.message.Recipient;
import org.textspool.spool.MessageState;
import org.textspool.spool.StoredMessage;

/** Finds messages, on disk and in the history. */
public record Finder(QueueIndex index, HistoryPolicy policy) {
  private static final int MOST_EVENTS_OF_A_MESSAGE = 1000;

  /** An event with its place in the files, which orders those of one millisecond. */
  private record Numbered(Instant time, long place, JsonObject event) {}

  /** The oldest, oldest first. */
  public Listing<StoredMessage> items(Set<MessageState> states, Filter filter, int limit)
      throws IOException {
    Listing.Top<StoredMessage> top = new Listing.Top<>(StoredMessage.OLDEST_FIRST, limit);
    index.forEach(
        states,
        item -> {
          if (filter.matches(item)) {
            top.accept(item);
          }
        });
    return top.listing();
  }

  /** The newest, newest first. */
  public Listing<JsonObject> events(boolean sentOnly, Filter filter, int limit) throws IOException {
    Listing.Top<Numbered> top =
        new Listing.Top<>(
            Comparator.comparing(Numbered::time).thenComparing(Numbered::place).reversed(), limit);
    AtomicLong place = new AtomicLong();
    Recipient to = filter.to();
    try (EventLog history = index.store().history(policy, index.clock())) {
      history.read(
          LocalDate.ofInstant(filter.since(), ZoneOffset.UTC),
          line -> to == null || line.contains(to.address()),
          event -> {
            if ((!sentOnly || event.getString("event").equals(Event.SENT.label()))
                && filter.matches(event)) {
              top.accept(
                  new Numbered(
                      Instant.parse(event.getString("time")), place.incrementAndGet(), event));
            }
          });
    }
    Listing<Numbered> found = top.listing();
    return new Listing<>(found.total(), found.shown().stream().map(Numbered::event).toList());
  }

  /** The events under a name or id, and those of the files that bear it, oldest first. */
  public List<JsonObject> timeline(String nameOrId, List<StoredMessage> items) throws IOException {
    Set<String> names = new HashSet<>(Set.of(nameOrId));
    items.stream().map(StoredMessage::id).filter(Objects::nonNull).forEach(names::add);
    List<JsonObject> events =
        new ArrayList<>(events(false, Filter.named(names), MOST_EVENTS_OF_A_MESSAGE).shown());
    Collections.reverse(events);
    return events;
  }
}
