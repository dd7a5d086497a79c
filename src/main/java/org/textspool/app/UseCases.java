package org.textspool.app;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.format.FormatSettings;
import org.textspool.format.MessageReader;
import org.textspool.message.Pause;
import org.textspool.message.Teams;
import org.textspool.search.CampaignQueries;
import org.textspool.search.Conversations;
import org.textspool.search.DryRun;
import org.textspool.search.EventStream;
import org.textspool.search.MessageFiles;
import org.textspool.search.Period;
import org.textspool.search.QuietUntil;
import org.textspool.search.Refresher;
import org.textspool.search.Search;
import org.textspool.settings.Keys;
import org.textspool.settings.ReplyKeys;
import org.textspool.spool.SentFolder;
import org.textspool.store.Database;
import org.textspool.store.DatabaseException;
import org.textspool.store.Pauses;
import org.textspool.store.Store;
import org.textspool.store.TeamView;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;
import org.textspool.util.Times;

/**
 * Builds the use cases from one set of settings. The command line and the API only translate to and
 * from them.
 *
 * @param owner the team that they act for: they see only what is its own, and what they queue is
 *     its own. With an empty one they see all, and with null a message may also name its team.
 */
public record UseCases(Wiring wiring, @Nullable String owner) {
  public UseCases(Wiring wiring) {
    this(wiring, null);
  }

  public UseCases forTeam(String team) {
    return new UseCases(wiring, team);
  }

  /** Empty for the whole queue. */
  public String team() {
    return requireNonNullElse(owner, Teams.NONE);
  }

  /** The database as the team sees it, for whatever only looks. */
  private Database view() throws IOException {
    return TeamView.of(wiring.readStore().database(), team());
  }

  /**
   * The queue's own time-zone counts. Without one, times are those of the caller's, if it names
   * one.
   */
  public UseCases withZone(@Nullable String callers) throws BadInputException {
    if (callers == null || wiring.zone().isPresent()) {
      return this;
    }
    if (!ZoneId.getAvailableZoneIds().contains(callers)) {
      throw new BadInputException("time-zone must be a name such as Europe/Berlin");
    }
    return new UseCases(wiring.with(wiring.settings().with(Keys.TIME_ZONE, callers)), owner);
  }

  public StatusService monitor() throws IOException {
    return new StatusService(
        wiring.readStore(),
        wiring.layout(),
        messages(),
        new Times(wiring.zone().orElse(null)),
        wiring.settings().isOn(Keys.WATCH));
  }

  public SearchService search() throws IOException {
    return new SearchService(messages(), zone());
  }

  /** The history from {@code since} until {@code until}. */
  public EventStream events(Map<String, String> options) throws BadInputException {
    // Asked for each time, since a new queue gets its database only with its first run.
    return new EventStream(
        this::view,
        Period.parse(options, zone(), wiring.time().now()),
        wiring.settings().isOn(ReplyKeys.HISTORY_REPLIES));
  }

  public Search.Timeline show(String nameOrId) throws IOException {
    return conversations().addTo(search().show(nameOrId));
  }

  public Conversations conversations() throws IOException {
    return new Conversations(view(), wiring.settings().isOn(ReplyKeys.HISTORY_REPLIES));
  }

  public Conversations.Wanted wantedReplies(Map<String, String> options) throws BadInputException {
    return ReplyService.wanted(
        options, wiring.numbers(), Period.parse(options, zone(), wiring.time().now()));
  }

  public OptOutService optOuts() throws IOException {
    return new OptOutService(wiring.openStore().database(), wiring.numbers(), clock());
  }

  /** Also for a user who may only read the queue. */
  public OptOutService optOutsToRead() throws IOException {
    return new OptOutService(wiring.readStore().database(), wiring.numbers(), clock());
  }

  public RecipientService recipients() {
    return new RecipientService(wiring);
  }

  public ReplyService replies() throws IOException {
    return wiring.replies(TeamView.of(wiring.openStore().database(), team()));
  }

  /** Also for a user who may only read the queue. */
  public ReplyService repliesToRead() throws IOException {
    return wiring.replies(view());
  }

  /** Also for a user who may only read the queue. */
  public HookService hooksToRead() throws IOException {
    return new HookService(wiring.readStore(), team(), clock());
  }

  public HookService hooks() throws IOException {
    return new HookService(wiring.openStore(), team(), clock());
  }

  public PauseService pauses() throws IOException {
    return new PauseService(wiring.openStore(), wiring.layout(), wiring.settings(), clock());
  }

  /** Also for a user who may only read the queue. */
  public List<Pause> paused() throws IOException {
    return wiring.readStore().database().read(tx -> new Pauses(tx).seenBy(team()));
  }

  public DryRun.Result dryRun() throws IOException {
    return DryRun.of(messages(), wiring.check().planner());
  }

  public Users users() throws IOException {
    return new Users(wiring.openStore().database());
  }

  public EnqueueService enqueueing() {
    MessageReader reader = owner == null ? wiring.reader() : wiring.reader().forTeam(owner);
    return new EnqueueService(wiring.layout().root(), reader, intakeCheck(), clock());
  }

  public Drafts drafts() {
    return new Drafts(enqueueing());
  }

  public IntakeService intake() throws IOException {
    return new IntakeService(enqueueing(), requests(), team());
  }

  public DlrService dlrCalls(Consumer<String> warn) {
    return new DlrService(wiring.settings(), () -> wiring.openStore().database(), clock(), warn);
  }

  public AlertService alerts() throws IOException {
    return new AlertService(intake(), enqueueing(), wiring.settings());
  }

  public ImportService imports() {
    return new ImportService(
        wiring.layout().root(),
        new FormatSettings(wiring.settings()),
        intakeCheck(),
        clock(),
        id -> messageActions().noteTakenBack(id),
        new CampaignService(
            this::campaigns, () -> new CampaignWriter(messageActions(), campaigns(), requests())));
  }

  public CampaignQueries campaigns() throws IOException {
    return new CampaignQueries(messages());
  }

  public Uploads uploads() {
    return new Uploads(imports(), wiring.charset(), team());
  }

  public ActionService actions() throws IOException {
    MessageActions actions = messageActions();
    return new ActionService(search(), actions, wiring.settings());
  }

  /** A database that cannot be used is among the findings. */
  public QueueCheck.Result check() throws IOException {
    try {
      return new QueueCheck(wiring.readStore(), wiring.layout()).run();
    } catch (DatabaseException e) {
      return new QueueCheck.Result(false, List.of(Disk.describe(e) + "."), List.of());
    }
  }

  public BackupService backups() {
    return new BackupService(wiring.layout(), wiring.settings(), wiring::readStore, clock());
  }

  public String fingerprint() throws IOException {
    return SetUpCheck.fingerprint(wiring);
  }

  /** Finishes the requests that a crash cut off, on any node. */
  public void recoverRequests() throws IOException {
    requests().recover();
  }

  public void forgetExpiredKeys() throws IOException {
    requests().forgetExpiredKeys();
  }

  IntakeCheck intakeCheck() {
    return new IntakeCheck(
        wiring.settings(),
        settings -> wiring.with(settings).planner(),
        () -> wiring.readStore().database(),
        this::messages,
        wiring.time().now());
  }

  private RequestEnqueuer requests() throws IOException {
    return new RequestEnqueuer(wiring.layout(), () -> wiring.openStore().database(), clock());
  }

  private MessageActions messageActions() throws IOException {
    return new MessageActions(
        wiring.openStore(),
        wiring.layout(),
        wiring.reader(),
        wiring.history(),
        SentFolder.ifPresent(wiring.layout()),
        clock());
  }

  Search messages() throws IOException {
    Store store = wiring.readStore();
    return new Search(
        new Refresher(store, wiring.layout(), wiring.reader(), clock()),
        new MessageFiles(wiring.layout(), wiring.reader(), wiring.charset(), wiring.numbers()),
        team(),
        conversations(),
        new QuietUntil(
            new RuleSettings(wiring.settings()).quietHours().orElse(null), wiring.time().now()),
        clock());
  }

  /** With no time-zone, times are printed in UTC, so they are read so too. */
  private ZoneId zone() {
    return wiring.zone().orElse(ZoneId.of("UTC"));
  }

  private Clock clock() {
    return wiring.time().clock();
  }
}
