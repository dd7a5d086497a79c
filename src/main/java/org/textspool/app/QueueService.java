package org.textspool.app;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.textspool.app.RefusedException.Rule;
import org.textspool.search.Check;
import org.textspool.search.DryRun;
import org.textspool.search.Filter;
import org.textspool.search.Heartbeats;
import org.textspool.search.MessageIndex;
import org.textspool.search.Page;
import org.textspool.search.Progress;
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
import org.textspool.util.BadInputException;
import org.textspool.util.Times;

/**
 * What people do with a queue, and the rules for it. The command line and the API only translate.
 * Each use case asks for the settings anew, since a server's can change.
 */
public final class QueueService {
  private final Supplier<Wiring> settings;
  private final Progress progress;

  public QueueService(Supplier<Wiring> settings) {
    this(settings, Progress.SILENT);
  }

  public QueueService(Supplier<Wiring> settings, Progress progress) {
    this.settings = settings;
    this.progress = progress;
  }

  public Status status() throws IOException {
    Wiring wiring = settings.get();
    try (QueueStore store = wiring.store()) {
      QueueCounts counts = Indexes.of(wiring, store, progress).counts();
      return Status.of(
          Indexes.scan(wiring, store),
          counts,
          SearchService.quietUntil(wiring),
          wiring.hooksToRead().list().hooks());
    }
  }

  /** Reads heartbeats, and no message file. */
  public Check check() throws IOException {
    Wiring wiring = settings.get();
    try (QueueStore store = wiring.store()) {
      return Check.of(
          Indexes.scan(wiring, store),
          wiring.settings().isOn(Keys.WATCH),
          times(wiring),
          wiring.hooksToRead().list().hooks());
    }
  }

  /** Whether an execution would find anything to send or to recover. */
  public boolean hasDue() throws IOException {
    Wiring wiring = settings.get();
    Instant now = wiring.time().now();
    QuietUntil quiet = SearchService.quietUntil(wiring);
    try (QueueStore store = wiring.store()) {
      return Indexes.scan(wiring, store)
          .anyUnsent(item -> item.isDue(now) && quiet.of(item, now) == null);
    }
  }

  public SearchService search() {
    return new SearchService(settings, progress);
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
      MessageIndex index = Indexes.of(wiring, store, progress);
      Set<MessageState> states = selection.statesAmong(action.appliesTo());
      List<StoredMessage> items =
          filter.namesOnlyIds()
              ? index.picked(states, filter, found -> filter.firstNameMissingFrom(found).isEmpty())
              : index.current(states, filter);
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
    try (QueueStore store = wiring.store()) {
      return DryRun.of(Indexes.scan(wiring, store), wiring.check(store).validator());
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

  private static Times times(Wiring wiring) {
    return new Times(wiring.zone().orElse(null));
  }
}
