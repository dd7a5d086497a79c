package org.textspool.app;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.textspool.message.Priority;
import org.textspool.search.Check;
import org.textspool.search.DryRun;
import org.textspool.search.EventStream;
import org.textspool.search.Heartbeats;
import org.textspool.search.Page;
import org.textspool.search.QueueCounts;
import org.textspool.search.QuietUntil;
import org.textspool.search.Status;
import org.textspool.settings.Keys;
import org.textspool.spool.MessageState;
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

  private static Heartbeats heartbeats(Wiring wiring) throws IOException {
    return Heartbeats.read(wiring.readStore(), wiring.layout(), wiring.time().now());
  }

  private static Times times(Wiring wiring) {
    return new Times(wiring.zone().orElse(null));
  }
}
