package org.textspool.app;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.textspool.app.RefusedException.Rule;
import org.textspool.index.Check;
import org.textspool.index.CountsCache;
import org.textspool.index.DryRun;
import org.textspool.index.Filter;
import org.textspool.index.Finder;
import org.textspool.index.Heartbeats;
import org.textspool.index.Listing;
import org.textspool.index.MessageView;
import org.textspool.index.QueueIndex;
import org.textspool.index.QuietUntil;
import org.textspool.index.Status;
import org.textspool.policy.QuietHours;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Keys;
import org.textspool.settings.Settings;
import org.textspool.spool.Action;
import org.textspool.spool.MessageActions;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueStore;
import org.textspool.spool.StoredMessage;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;

/**
 * What people do with a queue, and the rules for it. The command line and the API only translate.
 * Each use case asks for the settings anew, since a server's can change.
 */
public final class QueueService {
  private static final Set<MessageState> ALL_STATES = EnumSet.allOf(MessageState.class);

  private final Supplier<Wiring> settings;
  private final CountsCache counts = new CountsCache();

  public QueueService(Supplier<Wiring> settings) {
    this.settings = settings;
  }

  public Status status() throws IOException {
    Wiring wiring = settings.get();
    try (QueueStore store = wiring.store()) {
      QueueIndex index = index(wiring, store);
      return Status.of(index, counts.of(index), quietUntil(wiring));
    }
  }

  /** Reads heartbeats, and no message file. */
  public Check check() throws IOException {
    Wiring wiring = settings.get();
    try (QueueStore store = wiring.store()) {
      return Check.of(index(wiring, store), wiring.settings().isOn(Keys.WATCH), times(wiring));
    }
  }

  /** Whether an execution would find anything to send or to recover. */
  public boolean hasDue() throws IOException {
    Wiring wiring = settings.get();
    Instant now = wiring.time().now();
    QuietUntil quiet = quietUntil(wiring);
    try (QueueStore store = wiring.store()) {
      return index(wiring, store).anyUnsent(item -> item.isDue(now) && quiet.of(item, now) == null);
    }
  }

  /** Messages on disk, oldest first, or events of the history, newest first. */
  public Views.Found list(Selection selection, int limit) throws IOException, BadInputException {
    Wiring wiring = settings.get();
    try (QueueStore store = wiring.store()) {
      Finder finder = finder(wiring, store);
      Filter filter = selection.filter(wiring);
      if (selection.readsHistory()) {
        Listing<JsonObject> events =
            finder.events(selection.states().contains(Selection.SENT), filter, limit);
        return new Views.Found(events.total(), null, events.shown());
      }
      Listing<StoredMessage> items = finder.items(selection.statesAmong(ALL_STATES), filter, limit);
      return new Views.Found(items.total(), views(items.shown(), wiring), null);
    }
  }

  /** What is on disk under a name or id, and what has happened to it. */
  public Views.Timeline show(String nameOrId) throws IOException {
    Wiring wiring = settings.get();
    try (QueueStore store = wiring.store()) {
      Finder finder = finder(wiring, store);
      List<StoredMessage> items =
          finder.items(ALL_STATES, Filter.named(Set.of(nameOrId)), 100).shown();
      List<JsonObject> events = finder.timeline(nameOrId, items);
      if (items.isEmpty() && events.isEmpty()) {
        throw new RefusedException(
            Rule.NO_SUCH_MESSAGE, "no message in the queue or its history has that name or id");
      }
      return new Views.Timeline(items.size(), views(items, wiring), events);
    }
  }

  /** Retries, holds or drops. Nothing changes unless every name is found. */
  public Views.Acted act(ActionRequest request) throws IOException, BadInputException {
    Action action = request.action();
    Selection selection = request.selection();
    if (selection.isEmpty() && !request.all()) {
      throw new RefusedException(Rule.NOTHING_CHOSEN, "say which messages: by name, by a filter");
    }
    Wiring wiring = settings.get();
    Filter filter = selection.filter(wiring);
    String gateway =
        request.gateway() == null ? null : gatewayNamed(request.gateway(), wiring.settings());
    try (QueueStore store = wiring.store()) {
      Finder finder = finder(wiring, store);
      List<StoredMessage> items =
          finder
              .items(selection.statesAmong(action.appliesTo()), filter, Integer.MAX_VALUE)
              .shown();
      Optional<String> missing = filter.firstNameMissingFrom(items);
      if (missing.isPresent()) {
        throw new RefusedException(
            Rule.NAME_NOT_AMONG_CHOSEN,
            "there is nothing to " + action.label() + " under the name " + missing.get());
      }
      if (action == Action.DROP && items.size() > 1 && !request.confirmed().test(items.size())) {
        throw new RefusedException(
            Rule.NOT_CONFIRMED, "nothing was dropped; to delete all " + items.size() + " unsent");
      }
      try (MessageActions actions =
          new MessageActions(store, wiring.history(), wiring.time().clock(), request.user())) {
        List<StoredMessage> done =
            switch (action) {
              case RETRY -> actions.retry(items, gateway);
              case HOLD -> actions.hold(items);
              case DROP -> actions.drop(items);
            };
        return Views.Acted.of(action, items.size(), done, gateway);
      }
    }
  }

  public EnqueueService enqueueing() {
    return new EnqueueService(settings);
  }

  /** Takes what a JSON message file holds, for one recipient. */
  public Views.Queued enqueue(byte[] json) throws IOException, BadInputException {
    return enqueueing().queue(List.of(settings.get().reader().read("request.json", json))).get(0);
  }

  public DryRun.Result dryRun() throws IOException {
    Wiring wiring = settings.get();
    try (QueueStore store = wiring.store()) {
      return DryRun.of(index(wiring, store), wiring.check(store).validator());
    }
  }

  /** Settings that name no gateway may just not be the run's, so then any possible name passes. */
  private static String gatewayNamed(String typed, Settings settings) throws BadInputException {
    String name = typed.strip().toLowerCase(Locale.ROOT);
    Set<String> names = new TreeSet<>(settings.gatewayNames());
    String chosen = settings.text(GatewayKeys.GATEWAY).orElse("").strip().toLowerCase(Locale.ROOT);
    if (!names.isEmpty()
        && !names.contains(chosen)
        && (!chosen.isEmpty() || settings.isSet(GatewayKeys.URL))) {
      names.add(Heartbeats.UNNAMED_GATEWAY);
    }
    if (names.isEmpty() ? !name.matches("[a-z0-9]+") : !names.contains(name)) {
      String cure =
          names.isEmpty()
              ? "a name has only letters and digits"
              : "use one of " + String.join(", ", names);
      throw new BadInputException(
          "no gateway is named " + BadInputException.quoted(typed) + ": " + cure);
    }
    return name;
  }

  private static List<MessageView> views(List<StoredMessage> items, Wiring wiring) {
    QuietUntil quiet = quietUntil(wiring);
    Instant now = wiring.time().now();
    return items.stream().map(item -> MessageView.of(item, quiet.of(item, now))).toList();
  }

  private static QuietUntil quietUntil(Wiring wiring) {
    Instant now = wiring.time().now();
    Optional<QuietHours> hours = wiring.quietHours();
    return priority ->
        hours.map(quiet -> quiet.nextOpening(now, priority)).filter(now::isBefore).orElse(null);
  }

  private static Times times(Wiring wiring) {
    return new Times(wiring.zone().orElse(null));
  }

  static Finder finder(Wiring wiring, QueueStore store) {
    return new Finder(index(wiring, store), wiring.history());
  }

  private static QueueIndex index(Wiring wiring, QueueStore store) {
    return new QueueIndex(store, wiring.reader(), wiring.time().clock());
  }
}
