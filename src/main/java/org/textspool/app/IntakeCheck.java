package org.textspool.app;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageList;
import org.textspool.message.Message;
import org.textspool.policy.Limits;
import org.textspool.policy.Planner;
import org.textspool.policy.SendingRules;
import org.textspool.policy.Validation;
import org.textspool.search.Forecast;
import org.textspool.search.Preview;
import org.textspool.search.Search;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Keys;
import org.textspool.settings.LimitKeys;
import org.textspool.settings.MessageKeys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.settings.TeamKeys;
import org.textspool.store.Database;
import org.textspool.store.OptOutTable;
import org.textspool.store.Past;
import org.textspool.util.BadInputException;

/** Judges what is offered by the sender's own rules, as far as this process has their settings. */
final class IntakeCheck {
  private static final Logger LOG = Logger.getLogger("textspool");
  private static final int MOST_KEPT = 4;

  /** Building one reads certificates and the opt-out file, which is too much for each request. */
  private static final Map<Settings, Rules> KEPT = new ConcurrentHashMap<>();

  private final Settings settings;
  private final Function<Settings, Planner> planners;
  private final IOSupplier<Database> database;
  private final IOSupplier<Search> search;
  private final Instant now;
  private final Rules rules;

  /**
   * @param exact false if a gateway that takes any text stands in for the real ones
   */
  private record Rules(Planner planner, boolean exact) {}

  IntakeCheck(
      Settings settings,
      Function<Settings, Planner> planners,
      IOSupplier<Database> database,
      IOSupplier<Search> search,
      Instant now) {
    this.settings = settings;
    this.planners = planners;
    this.database = database;
    this.search = search;
    this.now = now;
    this.rules = rulesFor(settings.with(Keys.OPT_OUT, ""));
  }

  /** Why it can go at no time. */
  Optional<String> refusal(Message message) {
    return refusal(message, Instant.EPOCH);
  }

  /** Moves those that would fail among the bad ones, and fails if that leaves none. */
  MessageList sift(MessageList list) throws BadInputException {
    List<Message> good = new ArrayList<>();
    List<MessageList.BadRecipient> refused = new ArrayList<>();
    for (Message message : list.messages()) {
      refusal(message, now)
          .ifPresentOrElse(
              reason -> refused.add(new MessageList.BadRecipient(message.to().address(), reason)),
              () -> good.add(message));
    }
    if (good.isEmpty()) {
      throw new BadInputException(refused.get(0).reason());
    }
    refused.replaceAll(
        bad -> new MessageList.BadRecipient(bad.to(), bad.to() + ": " + bad.reason()));
    refused.addAll(0, list.bad());
    return new MessageList(good, refused, list.needsSplitting());
  }

  Preview preview() {
    return new Preview(settings, rules.exact() ? rules.planner().validator() : null);
  }

  /**
   * Null if the database cannot be read.
   *
   * @param keyed whether the messages have a dedupKey
   */
  Forecast.@Nullable Result forecast(Forecast.Offer offer, boolean keyed) throws BadInputException {
    Limits limits = rules.planner().guard().limits();
    return ask(
        offer,
        keyed
            || limits.repeatWindow() != null
            || limits.recipientRate() != null
            || limits.hasAnyDaily());
  }

  /**
   * @param together whether to play them through with the queue, which takes a pass over it
   */
  Forecast.@Nullable Result ask(Forecast.Offer offer, boolean together) throws BadInputException {
    try {
      Planner planner = withOptOutFile();
      return together
          ? Forecast.ofAll(search.get(), planner, offer)
          : Forecast.ofEach(search.get(), planner, offer);
    } catch (IOException | SettingsException e) {
      LOG.log(Level.FINE, "A preview does without the database", e);
      return null;
    }
  }

  /** The numbers among these that have opted out, as far as the lists can be read now. */
  Set<String> optedOut(List<Message> messages) {
    Set<String> numbers = new HashSet<>();
    try {
      SendingRules file = withOptOutFile().validator().rules();
      database
          .get()
          .read(
              tx -> {
                for (Message message : messages) {
                  if (file.hasOptedOut(message.to())
                      || new OptOutTable(tx).isInForce(message.to().address())) {
                    numbers.add(message.to().address());
                  }
                }
                return true;
              });
    } catch (IOException | SettingsException e) {
      LOG.log(Level.FINE, "Messages are taken without a look at the opt-out list", e);
    }
    return numbers;
  }

  private Optional<String> refusal(Message message, Instant at) {
    return rules
                .planner()
                .validator()
                .validate(message, /* queuedAt= */ now, Past.NONE, /* now= */ at)
            instanceof Validation.Unsendable refused
        ? Optional.of(refused.reason())
        : Optional.empty();
  }

  private Planner withOptOutFile() throws IOException {
    boolean readable = settings.path(Keys.OPT_OUT).filter(Files::isReadable).isPresent();
    Planner planner = (readable ? rulesFor(settings) : rules).planner();
    planner.validator().rules().refresh();
    return planner;
  }

  private Rules rulesFor(Settings given) {
    if (KEPT.size() > MOST_KEPT) {
      KEPT.clear();
    }
    return KEPT.computeIfAbsent(given, this::build);
  }

  /** A producer seldom has the gateways' secrets, and a run's wrong setting must not stop it. */
  private Rules build(Settings given) {
    Map<String, String> standIn =
        new HashMap<>(
            Map.of(
                GatewayKeys.URL.name(),
                "http://gateway.invalid/",
                GatewayKeys.MAX_SEGMENTS.name(),
                "255",
                MessageKeys.CUT.name(),
                "true"));
    Map<String, String> general = new HashMap<>(standIn);
    general.remove(MessageKeys.CUT.name());
    Stream.of(Keys.READING, Keys.RUN, List.of(GatewayKeys.MAX_SEGMENTS))
        .flatMap(List::stream)
        .filter(given::isSet)
        .forEach(key -> general.put(key.name(), given.required(key)));
    for (String team : given.teamNames()) {
      Settings own = given.ofTeam(team);
      Stream.of(LimitKeys.DAILY_LIMIT, TeamKeys.MAX_PRIORITY, TeamKeys.FROM)
          .filter(own::isSet)
          .forEach(key -> general.put(own.nameOf(key), own.required(key)));
    }
    return plannerOf(given)
        .map(planner -> new Rules(planner, true))
        .orElseGet(
            () ->
                new Rules(
                    plannerOf(Settings.of(general))
                        .or(() -> plannerOf(Settings.of(standIn)))
                        .orElseThrow(),
                    false));
  }

  private Optional<Planner> plannerOf(Settings given) {
    try {
      return Optional.of(planners.apply(given));
    } catch (SettingsException e) {
      return Optional.empty();
    }
  }
}
