package org.textspool.app;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.textspool.app.RefusedException.Rule;
import org.textspool.message.Priority;
import org.textspool.search.Check;
import org.textspool.search.DryRun;
import org.textspool.search.EventStream;
import org.textspool.search.Filter;
import org.textspool.search.Heartbeats;
import org.textspool.search.Page;
import org.textspool.search.QueueCounts;
import org.textspool.search.QuietUntil;
import org.textspool.search.Status;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Keys;
import org.textspool.settings.Settings;
import org.textspool.spool.Action;
import org.textspool.spool.MessageActions;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueStore;
import org.textspool.spool.StoredMessage;
import org.textspool.store.Store;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;

/**
 * What people do with a queue, and the rules for it. The command line and the API only translate.
 * Each use case asks for the settings anew, since a server's can change.
 */
public final class QueueService {
  private final Supplier<Wiring> settings;

  /** Gives some lines at each call, and none at the end. */
  public interface EventLines {
    List<String> next() throws IOException;
  }

  public QueueService(Supplier<Wiring> settings) {
    this.settings = settings;
  }

  public Status status() throws IOException {
    Wiring wiring = settings.get();
    QueueCounts counts = Searches.of(wiring).counts();
    return Status.of(
        wiring.layout().root(),
        heartbeats(wiring),
        counts,
        Searches.quietUntil(wiring),
        wiring.hooksToRead().list().hooks());
  }

  /** Reads heartbeats, and no message file. */
  public Check check() throws IOException {
    Wiring wiring = settings.get();
    return Check.of(
        wiring.layout().root(),
        heartbeats(wiring),
        wiring.settings().isOn(Keys.WATCH),
        times(wiring),
        wiring.hooksToRead().list().hooks());
  }

  /** Whether an execution would find anything to send or to recover. */
  public boolean hasDue() throws IOException {
    Wiring wiring = settings.get();
    QuietUntil quiet = Searches.quietUntil(wiring);
    QueueCounts counts = Searches.of(wiring).counts();
    return counts.count(MessageState.SENDING) > 0
        || Arrays.stream(Priority.values())
            .anyMatch(priority -> counts.hasDue(priority) && quiet.of(priority) == null);
  }

  public SearchService search() throws IOException {
    Wiring wiring = settings.get();
    return new SearchService(
        Searches.of(wiring), Selection.zoneOf(wiring), Searches.quietUntil(wiring));
  }

  /** The history from {@code since} until {@code until}, as JSON Lines. */
  public EventLines events(Map<String, String> options) throws IOException, BadInputException {
    Wiring wiring = settings.get();
    EventStream stream = Searches.events(wiring, options);
    Store store = wiring.readStore();
    return () -> stream.next(store.database());
  }

  public Views.Found list(Selection selection, int limit) throws IOException, BadInputException {
    return search().list(selection, Page.first(limit));
  }

  public Views.Timeline show(String nameOrId) throws IOException {
    return search().show(nameOrId);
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

      Set<MessageState> states = selection.statesAmong(action.appliesTo());
      List<StoredMessage> items = Searches.of(wiring).items(states, filter, Page.ALL).shown();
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

  public OptOutService optOuts() throws IOException {
    return settings.get().optOuts();
  }

  public ReplyService replies() throws IOException {
    return settings.get().replies();
  }

  public HookService hooksToRead() throws IOException {
    return settings.get().hooksToRead();
  }

  public HookService hooks() throws IOException {
    return settings.get().hooks();
  }

  public DryRun.Result dryRun() throws IOException {
    Wiring wiring = settings.get();
    return DryRun.of(Searches.of(wiring), wiring.check().validator());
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

  private static Heartbeats heartbeats(Wiring wiring) throws IOException {
    return Heartbeats.read(wiring.readStore(), wiring.layout(), wiring.time().now());
  }

  private static Times times(Wiring wiring) {
    return new Times(wiring.zone().orElse(null));
  }
}
