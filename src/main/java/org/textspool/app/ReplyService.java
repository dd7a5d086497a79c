package org.textspool.app;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.textspool.format.Numbers;
import org.textspool.inbound.AutoAnswers;
import org.textspool.inbound.HandOver;
import org.textspool.inbound.Keywords;
import org.textspool.inbound.Replies;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Recipient;
import org.textspool.message.Reply;
import org.textspool.search.Conversations;
import org.textspool.search.Page;
import org.textspool.search.Period;
import org.textspool.search.Query;
import org.textspool.settings.ReplyKeys;
import org.textspool.settings.Settings;
import org.textspool.spool.IncomingFolder;
import org.textspool.store.Database;
import org.textspool.store.ReplyParts;
import org.textspool.store.ReplyTable;
import org.textspool.store.SentTo;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;

/** Stores the replies that callbacks bring, with or without a run, and looks them up. */
public record ReplyService(
    Database database,
    Replies.Rules rules,
    IncomingFolder folder,
    Clock clock,
    Consumer<String> announce) {
  /** What {@link #wanted} takes. */
  public static final Set<String> OPTIONS = Set.of("from", "ref", "keyword", "since");

  private static final int MOST_WRITES_OF_UPKEEP = 250;

  /** Longer than any gateway goes on repeating a call. */
  private static final Duration REMEMBERED = Duration.ofDays(7);

  /** Checks the settings of replies, so that a wrong one is told at the start. */
  static void check(Settings settings) {
    if (settings.isSet(ReplyKeys.STOP_WORDS)
        || settings.isSet(ReplyKeys.START_WORDS)
        || !ReplyKeys.answers(settings).isEmpty()) {
      new AutoAnswers(settings, new Keywords(settings));
    }
    settings.isOn(ReplyKeys.HISTORY_REPLIES);
    settings.positiveDuration(ReplyKeys.PARTS_WAIT);
  }

  public void store(String gateway, List<IncomingMessage> messages) throws IOException {
    store(gateway, messages, clock.instant());
  }

  /**
   * Returns once all are on disk for good, and any STOP among them is in force. A message with an
   * id or a time can be stored again, to no effect.
   *
   * @param calledAt when the gateway brought them, by which keywords without a time are ordered
   */
  public void store(String gateway, List<IncomingMessage> messages, Instant calledAt)
      throws IOException {
    Replies taken =
        database.write(
            Database.Durability.SYNCED,
            tx -> {
              Replies replies = new Replies(tx, rules, clock.instant());
              for (IncomingMessage message : messages) {
                replies.take(gateway, message, calledAt);
              }
              return replies;
            });
    taken.warnings().forEach(announce);
    try {
      for (String id : taken.owed()) {
        new HandOver(database, folder).of(id);
      }
    } catch (IOException e) {
      // The call must not fail now, since its repeat could be taken for another reply.
      announce.accept("a reply is stored, and its file will follow: " + Disk.describe(e));
    }
  }

  /** Hands over what a crash cut off or whose parts are overdue, and forgets old ids. */
  public void upkeep() throws IOException {
    Instant now = clock.instant();
    if (database.read(
        tx -> new ReplyParts(tx).hasAny(now.minus(rules.partsWait()), now.minus(REMEMBERED)))) {
      Replies closed =
          database.write(
              Database.Durability.SYNCED,
              tx -> {
                Replies replies = new Replies(tx, rules, now);
                replies.closeOverdue();
                new ReplyParts(tx).forget(now.minus(REMEMBERED));
                return replies;
              });
      closed.warnings().forEach(announce);
    }
    new HandOver(database, folder).ofAll();
    int writes = rules.window().isZero() ? 0 : MOST_WRITES_OF_UPKEEP;
    while (writes-- > 0
        && database.read(tx -> new SentTo(tx).isBehind(now.minus(rules.window())))) {
      database.change(Database.Durability.LAZY, tx -> new SentTo(tx).catchUp(rules.window(), now));
    }
  }

  /** Reads the {@link #OPTIONS}. The sender is a number in any spelling, or a name. */
  static Conversations.Wanted wanted(Map<String, String> options, Numbers numbers, Period period)
      throws BadInputException {
    String from = options.getOrDefault("from", "").strip();
    String keyword = options.get("keyword");
    return new Conversations.Wanted(
        from.isEmpty() ? Set.of() : spellings(from, numbers),
        from.isEmpty() ? null : Query.parse(from, numbers).ending(),
        options.get("ref"),
        keyword == null ? null : Keywords.folded(keyword),
        period);
  }

  /** The possible STOPs on which nobody has decided. */
  public ReplyTable.Found undecided(Page page) throws IOException {
    ReplyTable.Found found =
        database.read(tx -> new ReplyTable(tx).undecided(page.offset(), page.limit()));
    return rules.history().withText()
        ? found
        : new ReplyTable.Found(
            found.total(), found.replies().stream().map(Reply::withoutText).toList());
  }

  private static Set<String> spellings(String typed, Numbers numbers) {
    // A plus that was typed into a query arrives as a blank.
    Set<String> all = new HashSet<>(List.of(typed, "+" + typed.replaceAll("[\\h().-]", "")));
    try {
      all.addAll(Recipient.spellingsOf(numbers.parse(typed).address()));
      return all;
    } catch (BadInputException noNumber) {
      return all;
    }
  }
}
