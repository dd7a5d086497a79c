package org.textspool.app;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.textspool.events.HistoryPolicy;
import org.textspool.format.FormatSettings;
import org.textspool.format.MessageReader;
import org.textspool.format.Numbers;
import org.textspool.format.Senders;
import org.textspool.inbound.AutoAnswers;
import org.textspool.inbound.Keywords;
import org.textspool.inbound.Replies;
import org.textspool.job.Mode;
import org.textspool.job.RetryPolicy;
import org.textspool.job.RunSettings;
import org.textspool.message.InDoubtPolicy;
import org.textspool.policy.Planner;
import org.textspool.policy.ReceiptRules;
import org.textspool.policy.SendingRules;
import org.textspool.policy.TextFitting;
import org.textspool.policy.Validator;
import org.textspool.routing.Gateways;
import org.textspool.schedule.ScheduleSettings;
import org.textspool.settings.CallbackKeys;
import org.textspool.settings.HookKeys;
import org.textspool.settings.Key;
import org.textspool.settings.Keys;
import org.textspool.settings.MessageKeys;
import org.textspool.settings.ReplyKeys;
import org.textspool.settings.ServerKeys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.settings.Timetable;
import org.textspool.spool.IncomingFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.SentFolder;
import org.textspool.store.Database;
import org.textspool.store.Store;
import org.textspool.util.Time;

/**
 * Turns settings into the parts that do the work. Whatever is wrong is a {@link SettingsException}.
 */
public record Wiring(Settings settings, Supplier<Settings> sources, Time time, Stores stores) {
  private static final int MOST_WORKERS = 1000;

  public Wiring(Supplier<Settings> sources, Stores stores) {
    this(sources.get(), sources, Time.SYSTEM, stores);
  }

  /** The settings as their sources have them now, for a process that goes on with its queue. */
  Wiring reread() {
    Settings now = sources.get();
    for (Key key :
        List.of(
            Keys.QUEUE,
            Keys.DATABASE,
            Keys.DATABASE_PASSWORD,
            Keys.WATCH,
            Keys.WAIT,
            ServerKeys.LISTEN)) {
      if (!now.text(key).equals(settings.text(key))) {
        throw new SettingsException(key.name() + " cannot change without a restart");
      }
    }
    return new Wiring(now, sources, time, stores);
  }

  Wiring with(Settings other) {
    return new Wiring(other, () -> other, time, stores);
  }

  public QueueLayout layout() {
    Path queue = settings.path(Keys.QUEUE).orElseThrow(() -> settings.missing(Keys.QUEUE));
    if (!Files.isDirectory(queue)) {
      throw settings.wrong(Keys.QUEUE, "there is no such folder; create it, or correct the path");
    }
    return new QueueLayout(queue.toAbsolutePath());
  }

  public void createFolder() throws IOException {
    Files.createDirectories(
        settings.path(Keys.QUEUE).orElseThrow(() -> settings.missing(Keys.QUEUE)));
  }

  public QueueOwners owners() throws IOException {
    return new QueueOwners(readStore(), layout());
  }

  /** The queue's database, which stays open for the process. */
  public Store openStore() throws IOException {
    return stores.of(layout(), settings);
  }

  /**
   * The database for whatever only looks. It creates nothing in a queue that is new or another
   * user's, and writes to it may fail or be forgotten.
   */
  public Store readStore() throws IOException {
    return stores.toRead(layout(), settings);
  }

  ReplyService replies(Database database) throws IOException {
    Keywords keywords = new Keywords(settings);
    return new ReplyService(
        database,
        new Replies.Rules(
            new Senders(numbers()),
            keywords,
            new AutoAnswers(settings, keywords),
            new HistoryPolicy(history().keep(), settings.isOn(ReplyKeys.HISTORY_REPLIES)),
            settings.positiveDuration(ReplyKeys.PARTS_WAIT),
            ReplyKeys.window(settings)),
        new IncomingFolder(layout(), time.clock()),
        time.clock(),
        Logger.getLogger("textspool")::warning);
  }

  /** Brings the database back into the queue's folder, and returns the id that it had. */
  public String leaveGroup() throws IOException {
    return stores.leaveGroup(layout(), settings);
  }

  /** How long a run waits for a database that is away. */
  public Duration patience() {
    return mode() == Mode.WATCH
        ? ChronoUnit.FOREVER.getDuration()
        : settings.duration(Keys.GIVE_UP_AFTER);
  }

  public Mode mode() {
    if (settings.isOn(Keys.WATCH) && settings.isOn(Keys.WAIT)) {
      throw new SettingsException("watch and wait exclude each other: choose one");
    }
    if (settings.isOn(Keys.WATCH)) {
      return Mode.WATCH;
    }
    return settings.isOn(Keys.WAIT) ? Mode.WAIT : Mode.ONCE;
  }

  /** Checks the gateways' settings. Opens no connection. */
  public Gateways gateways(Consumer<String> announce) {
    return new GatewayFactory(this, announce).build();
  }

  /** Checks the other settings of a run. */
  public RunPlan plan(Gateways gateways) {
    Duration giveUpAfter = settings.positiveDuration(Keys.GIVE_UP_AFTER);
    ScheduleSettings schedule =
        new ScheduleSettings(
            mode() == Mode.WATCH ? null : giveUpAfter,
            settings.isSet(Keys.SETTLE) ? settings.duration(Keys.SETTLE) : null,
            settings.choice(Keys.FILE_EVENTS, "on", "off").equals("on"));
    RetryPolicy retries =
        new RetryPolicy(
            inDoubt(Keys.IN_DOUBT),
            settings.isSet(Keys.IN_DOUBT_HIGH) ? inDoubt(Keys.IN_DOUBT_HIGH) : null,
            ReceiptRules.of(settings),
            settings.duration(Keys.BACKOFF),
            settings.duration(Keys.BACKOFF_MAX),
            settings.duration(Keys.RETRY_FOR),
            settings.duration(Keys.RETRY_AFTER_MAX),
            new Random());
    Duration keep =
        settings.isOff(HookKeys.KEEP_SENT) ? Duration.ZERO : settings.duration(HookKeys.KEEP_SENT);
    new RuleSettings(settings).checkTeamsUse(gateways);
    RunningHooks.check(settings);
    ReplyService.check(settings);
    return new RunPlan(
        new RunSettings(
            workers() + gateways.spareWorkers(),
            mode(),
            retries,
            settings.isOn(ServerKeys.SERVING)),
        schedule,
        planner(gateways),
        history(),
        keep.isZero() ? null : new SentFolder(layout(), keep),
        patience(),
        settings.isOff(Keys.RETENTION)
            ? null
            : new Retention(this, settings.positiveDuration(Keys.RETENTION)));
  }

  /** For whatever only judges messages, and sends none. */
  Planner planner() {
    try (Gateways gateways = gateways(news -> {})) {
      return planner(gateways);
    }
  }

  private Planner planner(Gateways gateways) {
    SendingRules rules = new RuleSettings(settings).rules();
    StringJoiner reading = new StringJoiner("\n").add(MessageKeys.lists(settings).toString());
    Keys.READING.forEach(key -> reading.add(settings.text(key).orElse("")));
    return Planner.of(
        new Validator(reader(), rules, gateways, TextFitting.of(settings)),
        settings.isOn(Keys.ORDERED),
        reading.toString());
  }

  /** Checks every setting of a run, for one that is not about to begin. */
  public RunPlan check() {
    try (Gateways gateways = gateways(news -> {})) {
      return plan(gateways);
    }
  }

  int workers() {
    return settings.number(Keys.WORKERS, 1, MOST_WORKERS);
  }

  public MessageReader reader() {
    return new FormatSettings(settings).reader();
  }

  public Numbers numbers() {
    return new FormatSettings(settings).numbers();
  }

  public Charset charset() {
    return new FormatSettings(settings).charset();
  }

  public Optional<ZoneId> zone() {
    return new FormatSettings(settings).zone();
  }

  public Optional<Timetable> timetable() {
    return settings.parsed(
        Keys.SCHEDULE,
        typed ->
            Timetable.parse(
                typed, () -> zone().orElseThrow(() -> settings.missing(Keys.TIME_ZONE))));
  }

  public HistoryPolicy history() {
    return historyOf(settings);
  }

  static HistoryPolicy historyOf(Settings settings) {
    Duration keep =
        switch (settings.required(Keys.HISTORY).strip().toLowerCase(Locale.ROOT)) {
          case "forever" -> null;
          case "off" -> Duration.ZERO;
          default -> settings.duration(Keys.HISTORY);
        };
    Duration window = ReplyKeys.window(settings);
    boolean tooShort =
        keep != null
            && keep.compareTo(window) < 0
            && Stream.concat(
                    Stream.of(settings), settings.gatewayNames().stream().map(settings::ofGateway))
                .anyMatch(gateway -> gateway.isSet(CallbackKeys.SECRET));
    return new HistoryPolicy(
        keep, settings.isOn(Keys.HISTORY_TEXT), tooShort ? window : Duration.ZERO);
  }

  private InDoubtPolicy inDoubt(Key key) {
    return InDoubtPolicy.valueOf(
        settings.choice(key, "resend", "hold", "reroute").toUpperCase(Locale.ROOT));
  }
}
