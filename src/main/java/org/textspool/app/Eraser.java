package org.textspool.app;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.IOFunction;
import org.textspool.events.EventTypes;
import org.textspool.format.Mentions;
import org.textspool.group.Membership;
import org.textspool.inbound.CallbackStore;
import org.textspool.job.Mover;
import org.textspool.job.Report;
import org.textspool.message.FileName;
import org.textspool.search.Countries;
import org.textspool.spool.Claim;
import org.textspool.spool.Claims;
import org.textspool.spool.FileVersion;
import org.textspool.spool.PersonalFiles;
import org.textspool.spool.QueueFolder;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.store.Nodes;
import org.textspool.store.OptOutTable;
import org.textspool.store.Outbox;
import org.textspool.store.PersonalRows;
import org.textspool.store.Store;
import org.textspool.store.StoredReports;
import org.textspool.store.Transaction;
import org.textspool.util.Disk;

/**
 * Removes all that a queue has about one person, also during a run and in a group.
 *
 * <p>Guarantee: whatever leads to a message's other traces goes after them, so it can be cut off
 * anywhere and run again. It goes round until it finds nothing, since a run keeps moving files. For
 * one use.
 */
final class Eraser {
  /** Longer than a request and the end of its chunk take. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final int AT_A_TIME = 250;

  private final Store store;
  private final PersonalFiles files;
  private final Mentions person;
  private final String standIn;
  private final Membership member;
  private final CallbackStore callbacks;
  private final Clock clock;
  private final Set<String> messages = new HashSet<>();
  private final Set<FileName> erasedFiles = new HashSet<>();
  private final Set<String> left = new TreeSet<>();
  private final Set<String> withoutRow = new HashSet<>();
  private final Set<String> otherFiles = new HashSet<>();
  private int unsent;
  private int replies;

  Eraser(
      Store store, PersonalFiles files, Membership member, CallbackStore callbacks, Clock clock) {
    this.callbacks = callbacks;
    this.store = store;
    this.files = files;
    this.person = files.person();
    this.standIn = new Countries().standInFor(person.spellings().get(0));
    this.member = member;
    this.clock = clock;
  }

  RecipientService.Erased run(String user) throws IOException {
    long began = System.nanoTime();
    for (int rounds = 1; round(); rounds++) {
      if ((rounds > 2 && System.nanoTime() - began > PATIENCE.toNanos())
          || Thread.currentThread().isInterrupted()) {
        throw new IOException(
            "a message to that number is still being sent, or new ones keep coming: erase it"
                + " again");
      }
      LockSupport.parkNanos(100_000_000);
    }
    change(find(PersonalRows::quotes), PersonalRows::hide);
    new StoredReports(store).edit(Instant.MAX, this::withoutPerson);
    boolean optedOut =
        store
            .database()
            .write(
                Database.Durability.SYNCED,
                tx -> {
                  new Outbox(tx)
                      .post(EventTypes.ERASED, clock.instant(), json -> json.write("by", user));
                  return new OptOutTable(tx).isInForce(person.spellings().get(0));
                });
    store.purge(true);
    return new RecipientService.Erased(
        messages.size() + withoutRow.size(),
        unsent + withoutRow.size(),
        replies,
        otherFiles.size(),
        optedOut,
        List.copyOf(left));
  }

  /** Answers whether it found anything. The unsent go first, so that no more of them leave. */
  private boolean round() throws IOException {
    boolean found = removeMessages();
    callbacks.replay();
    Set<String> senders = find(PersonalRows::senders);
    for (String sender : senders) {
      replies +=
          store
              .database()
              .write(
                  Database.Durability.SYNCED,
                  tx ->
                      new PersonalRows(tx, person)
                          .forgetRepliesOf(
                              sender, new Countries().standInFor(sender), clock.instant()));
    }
    change(List.of(standIn), PersonalRows::forgetPhone);
    Set<String> past = new HashSet<>(find(PersonalRows::ids));
    messages.addAll(past);
    found |= forget(past);
    return removeFiles() || found || !senders.isEmpty();
  }

  private boolean removeMessages() throws IOException {
    Set<String> alive = othersAlive();
    Map<String, Claim> abandoned = new HashMap<>();
    Claims.all(files.layout())
        .forEach(
            (node, claims) ->
                claims.stream()
                    .filter(claim -> !alive.contains(node))
                    .forEach(claim -> abandoned.put(claim.id(), claim)));
    List<MessageRow> theirs = new ArrayList<>();
    for (MessageRow row : find(PersonalRows::messagesAndMalformed)) {
      if (row.facts().recipient() != null || isOfAnErasedFile(row)) {
        theirs.add(row);
      }
    }
    theirs.stream()
        .filter(row -> row.facts().recipient() != null)
        .forEach(row -> messages.add(row.id()));
    for (int from = 0; from < theirs.size(); from += AT_A_TIME) {
      List<MessageRow> some = theirs.subList(from, Math.min(theirs.size(), from + AT_A_TIME));
      forget(some.stream().map(MessageRow::id).collect(Collectors.toSet()));
      List<MessageRow> removed =
          store.database().write(Database.Durability.SYNCED, tx -> markRemoved(tx, some, alive));

      for (Mover.Moved moved :
          new Mover(store.database(), member, member.claims(), null, notice -> {})
              .finish(
                  removed.stream()
                      .map(row -> new Mover.Move(row, abandoned.get(row.id())))
                      .toList())) {
        unsent += moved.found() ? 1 : 0;
      }
    }
    return !theirs.isEmpty();
  }

  /** One that a dead node has in hand stays that node's, so its recovery could only delete it. */
  private List<MessageRow> markRemoved(Transaction tx, List<MessageRow> some, Set<String> alive)
      throws IOException {
    member.showLife(tx);
    List<MessageRow> removed = new ArrayList<>();
    for (MessageRow seen : some) {
      MessageRow row = new Messages(tx).find(seen.id()).orElse(null);
      if (row != null
          && row.revision() == seen.revision()
          && Objects.equals(row.node(), seen.node())
          && !alive.contains(row.node())) {
        removed.add(
            new Messages(tx)
                .save(
                    row.becoming(MessageRow.State.REMOVED, "", clock.instant())
                        .inHandOf(requireNonNullElse(row.node(), member.token()))));
      }
    }
    return removed;
  }

  private boolean isOfAnErasedFile(MessageRow row) throws IOException {
    FileName name = row.file().name();
    return (erasedFiles.contains(name) || person.isIn(name.toString()) || person.isIn(row.reason()))
        && FileVersion.of(row.file().in(files.layout())).isEmpty()
        && Claims.holderOf(files.layout(), row.id(), name).isEmpty();
  }

  private boolean forget(Set<String> ids) throws IOException {

    List<PersonalRows.Owed> owed = find(rows -> rows.hookEvents(ids));
    change(owed, PersonalRows::delete);

    change(List.copyOf(ids), (rows, id) -> rows.forgetMessage(id, standIn));
    return !ids.isEmpty() || !owed.isEmpty();
  }

  private boolean removeFiles() throws IOException {
    List<PersonalFiles.Entry> entries =
        files.find(store.file(), () -> member.beat(store.database()));
    Set<String> alive = othersAlive();
    Set<Path> changed = new HashSet<>();
    left.clear();
    for (PersonalFiles.Entry entry : entries) {
      String name = files.nameOf(entry.path());
      if (entry.part() == null) {
        left.add(name);
      } else if (!isForTheNextRound(name, alive)) {
        files.erase(entry, member.claims());
        erasedFiles.add(FileName.of(entry.path()));
        boolean message =
            name.matches("(failed/|held/)?[^/]+")
                && QueueFolder.isMessageName(FileName.of(entry.path()));
        (message ? withoutRow : otherFiles).add(name);
        changed.add(entry.path().resolveSibling(""));
      }
    }
    for (Path folder : changed.stream().filter(Files::isDirectory).toList()) {
      Disk.sync(folder);
    }
    return left.size() < entries.size();
  }

  /** A live node has the file in hand, or it is a call that may be a STOP, and must be replayed. */
  private static boolean isForTheNextRound(String file, Set<String> alive) {
    return file.matches("\\.textspool/spill/.*\\.json")
        || alive.stream().anyMatch(node -> file.startsWith(".textspool/claimed/" + node));
  }

  private String withoutPerson(String stored) {
    return person.hideIn(Report.edit(stored, report -> report.without(person::is, text -> false)));
  }

  private Set<String> othersAlive() throws IOException {
    Set<String> alive = new HashSet<>();
    for (Nodes.Node node : store.database().read(tx -> new Nodes(tx).all())) {
      if (Membership.isAlive(node, store, files.layout())) {
        alive.add(node.owner().token());
      }
    }
    alive.remove(member.token());
    return alive;
  }

  private <T> T find(IOFunction<PersonalRows, T> question) throws IOException {
    return store.database().read(tx -> question.apply(new PersonalRows(tx, person)));
  }

  private <T> void change(List<T> items, IOBiConsumer<PersonalRows, T> step) throws IOException {
    for (int from = 0; from < items.size(); from += AT_A_TIME) {
      List<T> some = items.subList(from, Math.min(items.size(), from + AT_A_TIME));
      store
          .database()
          .change(
              Database.Durability.SYNCED,
              tx -> {
                for (T item : some) {
                  step.accept(new PersonalRows(tx, person), item);
                }
              });
    }
  }
}
