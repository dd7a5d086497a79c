package org.textspool.search;

import static java.util.Objects.requireNonNullElse;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;
import org.textspool.events.MessageEvent;
import org.textspool.message.FileName;
import org.textspool.message.Reply;
import org.textspool.spool.Place;
import org.textspool.store.Database;
import org.textspool.store.TeamView;

/**
 * Answers questions about a queue's messages, and joins what is on disk with the history.
 *
 * @param team the only one that it sees; empty for all
 */
public record Search(
    Refresher refresher,
    MessageFiles files,
    String team,
    Conversations conversations,
    QuietUntil quiet,
    Clock clock) {
  private static final int MOST_OF_A_NAME = 100;

  /**
   * @param next the offset of the next page, if there is one
   * @param conversation if they are one person's who has replied: what went each way, oldest first
   */
  public record Matches(
      List<FoundMessage> messages, @Nullable Long next, @Nullable List<JsonObject> conversation) {}

  /**
   * The files under one name or id, and their events, oldest first.
   *
   * @param state where the message is now, which may be in the past
   * @param replies with the conversation, null until {@link Conversations#addTo}
   */
  public record Timeline(
      long total,
      List<MessageView> messages,
      List<JsonObject> events,
      String state,
      @Nullable List<Reply> replies,
      @Nullable List<JsonObject> conversation) {}

  public History history() {
    return new History(TeamView.of(refresher.store().database(), team));
  }

  public QueueCounts counts() throws IOException {
    return ask(Set.of(), QueueCounts::of);
  }

  public Listing<StoredMessage> items(Set<MessageState> states, Filter filter, Page page)
      throws IOException {
    return ask(filter.names(), rows -> rows.page(states, filter, page));
  }

  /** The commonest first. */
  public List<Reasons.Reason> reasons(Set<MessageState> states, Filter filter) throws IOException {
    return ask(filter.names(), rows -> rows.reasons(states, filter));
  }

  /**
   * All that match, as an action needs them: every file is checked first, however many there are,
   * unless the filter names only ids and those are all where their rows say.
   */
  public List<StoredMessage> current(Set<MessageState> states, Filter filter) throws IOException {
    if (filter.namesOnlyIds()) {
      List<StoredMessage> known = items(states, filter, Page.ALL).shown();
      if (filter.firstNameMissingFrom(known).isEmpty()) {
        return known;
      }
    }
    Set<Place> places = EnumSet.noneOf(Place.class);
    states.forEach(state -> places.add(state.place()));
    Database database = refresher.store().database();
    refresher.refresh(database, places, Set.of());
    return ask(database, rows -> rows.page(states, filter, Page.ALL)).shown();
  }

  /** Messages on disk, and then those of the past, each newest first. */
  public Matches find(Query query, Page page) throws IOException {
    Filter filter = Filter.of(query);
    // One more than is shown tells whether there is a next page.
    int wanted = (int) Math.min(Integer.MAX_VALUE, page.end() + 1);
    return refresher.look(
        Set.of(query.text()),
        database -> {
          List<FoundMessage> found = new ArrayList<>();
          Set<@Nullable String> seen = new HashSet<>();
          Page newest = new Page(0, wanted, true);
          for (StoredMessage item :
              ask(database, rows -> rows.page(MessageState.all(), filter, newest)).shown()) {
            seen.add(item.id());
            found.add(FoundMessage.onDisk(view(item), history().of(item.id())));
          }
          for (String id :
              found.size() < wanted ? history().ids(filter, wanted) : List.<String>of()) {
            if (seen.add(id)) {
              describe(id, database).ifPresent(found::add);
            }
          }
          List<FoundMessage> shown = new ArrayList<>();
          for (FoundMessage one : found.stream().skip(page.offset()).limit(page.limit()).toList()) {
            shown.add(one.with(conversations.repliesTo(one.id())));
          }
          return new Matches(
              shown,
              found.size() > page.end() ? page.end() : null,
              conversations.exchange(
                  found.stream().map(FoundMessage::to).toList(),
                  requireNonNullElse(query.address(), query.text())));
        });
  }

  public Optional<Timeline> timeline(String nameOrId) throws IOException {
    Filter named = Filter.named(Set.of(nameOrId));
    boolean isId = nameOrId.matches(FileName.ID);
    // An id is looked up at once, where a name takes a pass over all rows.
    List<StoredMessage> items =
        ask(
            named.names(),
            rows -> {
              List<StoredMessage> byId = rows.load(isId ? List.of(nameOrId) : List.of());
              return byId.isEmpty()
                  ? rows.page(MessageState.all(), named, Page.first(MOST_OF_A_NAME)).shown()
                  : byId;
            });
    Set<@Nullable String> ids =
        new LinkedHashSet<>(
            isId && !history().of(nameOrId).isEmpty()
                ? List.of(nameOrId)
                : history().ids(named, MOST_OF_A_NAME));
    items.forEach(item -> ids.add(item.id()));
    String state = items.isEmpty() ? null : items.get(0).state().label();
    List<MessageEvent> events = new ArrayList<>();
    for (String id : ids) {
      List<MessageEvent> own = history().of(id);
      events.addAll(own);
      if (state == null && !own.isEmpty()) {
        state = FoundMessage.past(own).state();
      }
    }
    return Optional.ofNullable(state)
        .map(
            known ->
                new Timeline(
                    items.size(),
                    items.stream().map(this::view).toList(),
                    FoundMessage.oldestFirst(events),
                    known,
                    null,
                    null));
  }

  public MessageView view(StoredMessage item) {
    return MessageView.of(item, quiet.of(item), files.rawContentOf(item));
  }

  /** One that has no ending may still be on disk, edited so that its file no longer matches. */
  private Optional<FoundMessage> describe(String id, Database database) throws IOException {
    List<StoredMessage> stored = ask(database, rows -> rows.load(List.of(id)));
    List<MessageEvent> events = history().of(id);
    if (!stored.isEmpty()) {
      return Optional.of(FoundMessage.onDisk(view(stored.get(0)), events));
    }
    return events.isEmpty() ? Optional.empty() : Optional.of(FoundMessage.past(events));
  }

  private <T> T ask(Set<String> names, IOFunction<MessageQueries, T> question) throws IOException {
    return refresher.look(names, database -> ask(database, question));
  }

  private <T> T ask(Database database, IOFunction<MessageQueries, T> question) throws IOException {
    return TeamView.of(database, team)
        .read(tx -> question.apply(new MessageQueries(tx, files, clock.instant())));
  }
}
