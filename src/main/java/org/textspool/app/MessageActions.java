package org.textspool.app;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.MessageEvent;
import org.textspool.format.MessageReader;
import org.textspool.group.Membership;
import org.textspool.job.Mover;
import org.textspool.job.Recovery;
import org.textspool.message.Attempts;
import org.textspool.message.LockOwner;
import org.textspool.message.Message;
import org.textspool.schedule.Pickup;
import org.textspool.search.StoredMessage;
import org.textspool.spool.DeadLetterFolder;
import org.textspool.spool.ImportId;
import org.textspool.spool.Imports;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.SentFolder;
import org.textspool.store.Attempt;
import org.textspool.store.Database;
import org.textspool.store.Events;
import org.textspool.store.ManualChanges;
import org.textspool.store.MessageRow;
import org.textspool.store.Nodes;
import org.textspool.store.Store;
import org.textspool.store.TakenBack;

/**
 * Retries, holds and drops messages, also during a run.
 *
 * <p>Guarantee: a message's new state and its event are one synced write, which a worker's attempt
 * either precedes or loses to. The file follows, and if the command dies first, the next command or
 * run moves it. Each verb returns the messages that it got to before a run or another person did.
 */
public record MessageActions(
    Store store,
    QueueLayout layout,
    MessageReader reader,
    HistoryPolicy history,
    @Nullable SentFolder sent,
    Clock clock) {
  /** Few enough that a sender never waits long for its own write. */
  private static final int AT_A_TIME = 250;

  private interface Change {
    MessageRow of(ManualChanges changes, MessageRow row, Chosen chosen) throws IOException;
  }

  /**
   * @param sha256 only for a file that may have been corrected
   */
  private record Chosen(StoredMessage message, String sha256) {}

  private record Changed(StoredMessage message, String formerId, MessageRow row) {}

  /** Finishes what commands that died had in hand, so that a choice sees where things stand. */
  public void recover() throws IOException {
    if (store.database().read(tx -> new Nodes(tx).all()).stream()
        .anyMatch(node -> node.owner().role().equals(Membership.COMMAND))) {
      try (Membership member = join()) {
        new Recovery(moverOf(member)).recover();
      }
    }
  }

  /**
   * @param gateway for a retry, the only one that they then go through
   */
  public List<StoredMessage> apply(
      Action action, List<StoredMessage> messages, @Nullable String gateway, String user)
      throws IOException {
    return apply(
        action,
        messages,
        user,
        (changes, row, chosen) ->
            switch (action) {
              case RETRY -> changes.retry(row, chosen.sha256(), gateway);
              case HOLD -> changes.hold(row, user);
              case DROP -> changes.drop(row);
              case MARK_SENT -> changes.markSent(row);
            });
  }

  /** Drops them so that they can be imported anew, but for those that may have arrived. */
  List<StoredMessage> takeBack(ImportId id, List<StoredMessage> messages, String user)
      throws IOException {
    Imports imports = new Imports(layout.root());
    imports.beginTakingBack(id);
    List<StoredMessage> done =
        apply(
            Action.DROP,
            messages,
            user,
            (changes, row, chosen) -> {
              if (row.past().attempts().inDoubt() == 0) {
                new TakenBack(changes.tx())
                    .add(
                        id, id.rowOf(chosen.message().id(), chosen.message().name()).orElseThrow());
              }
              return changes.drop(row);
            });
    noteTakenBack(id);
    imports.endTakingBack(id);
    return done;
  }

  /**
   * Tells the next import of the rows that have been dropped so far. Can be cut off and repeated.
   */
  void noteTakenBack(ImportId id) throws IOException {
    Imports imports = new Imports(layout.root());
    store
        .database()
        .change(
            Database.Durability.SYNCED,
            tx -> imports.noteTakenBack(id, new TakenBack(tx).remove(id)));
  }

  private List<StoredMessage> apply(
      Action action, List<StoredMessage> messages, String user, Change change) throws IOException {
    List<StoredMessage> done = new ArrayList<>();
    if (messages.isEmpty()) {
      return done;
    }
    try (Membership member = join()) {
      for (int from = 0; from < messages.size(); from += AT_A_TIME) {
        List<Chosen> some =
            lookAt(messages.subList(from, Math.min(messages.size(), from + AT_A_TIME)), action);
        List<Changed> changed =
            store
                .database()
                .write(
                    Database.Durability.SYNCED,
                    tx -> {
                      member.showLife(tx);
                      return change(
                          new ManualChanges(tx, member.token(), clock.instant()),
                          some,
                          change,
                          action,
                          user);
                    });
        done.addAll(move(changed, moverOf(member)));
      }
    }
    return done;
  }

  /** The person may have thought for a while, so the rows are brought in line with the files. */
  private List<Chosen> lookAt(List<StoredMessage> messages, Action action) throws IOException {
    Pickup pickup = new Pickup(store.database(), layout, reader, clock);
    for (Place place : Place.values()) {
      pickup.look(
          place,
          messages.stream()
              .filter(each -> each.state().place() == place)
              .map(StoredMessage::name)
              .toList());
    }
    List<Chosen> chosen = new ArrayList<>();
    for (StoredMessage message : messages) {
      boolean correctable =
          (action == Action.RETRY || action == Action.MARK_SENT) && message.state().isShelved();
      chosen.add(
          new Chosen(
              message,
              correctable
                  ? QueueFolder.hashOf(message.name().in(message.state().place().in(layout)))
                  : ""));
    }
    return chosen;
  }

  private List<Changed> change(
      ManualChanges changes, List<Chosen> some, Change change, Action action, String user)
      throws IOException {
    List<Changed> changed = new ArrayList<>();
    for (Chosen chosen : some) {
      StoredMessage stored = chosen.message();
      MessageRow before =
          changes
              .atRest(stored.state().place(), stored.name(), stored.version())
              // A retry that nobody meant would send it twice.
              .filter(
                  row ->
                      action != Action.RETRY
                          || row.past().attempts().inDoubt() <= stored.attempts().inDoubt())
              .orElse(null);
      if (before != null && (action != Action.MARK_SENT || mayHaveGone(before, chosen))) {
        MessageRow row = change.of(changes, before, chosen);
        new Events(changes.tx(), history)
            .add(eventOf(action, row, stored.message(), changes.now()).doneBy(user));
        changed.add(new Changed(stored, before.id(), row));
      }
    }
    return changed;
  }

  /** What was corrected since its attempt has never left. */
  private static boolean mayHaveGone(MessageRow row, Chosen chosen) {
    return row.past().attempts().inDoubt() > 0
        && (chosen.sha256().isEmpty() || chosen.sha256().equals(row.file().sha256()));
  }

  private static MessageEvent eventOf(
      Action action, MessageRow row, @Nullable Message written, Instant now) {
    Attempt last = row.past().last();
    if (action != Action.MARK_SENT || last == null) {
      return row.event(action.event(), now, written, row.facts().sender());
    }
    Attempts attempts = row.past().attempts();
    return row.event(
            Event.SENT,
            now,
            written == null ? null : written.fitted(attempts.fit()),
            row.facts().sender())
        .because("it was in doubt, and a person has marked it as sent")
        .through(
            new MessageEvent.Request(
                attempts.requests(),
                last.gateway(),
                last.gatewayId(),
                last.terms().asked(),
                null,
                false));
  }

  private List<StoredMessage> move(List<Changed> changed, Mover mover) throws IOException {
    for (Changed each : changed) {
      if (!each.formerId().equals(each.row().id())) {
        MessageRow.File file = each.row().file();
        new DeadLetterFolder(file.place().in(layout)).removeReasonOf(file.name(), each.formerId());
      }
    }
    Set<String> stayed = new HashSet<>();
    for (Mover.Moved moved :
        mover.finish(changed.stream().map(each -> new Mover.Move(each.row(), null)).toList())) {
      // Its producer has changed the file in this very moment, and so made a new message of it.
      if (!moved.found() && Files.exists(moved.row().file().in(layout))) {
        stayed.add(moved.row().id());
      }
    }
    return changed.stream()
        .filter(each -> !stayed.contains(each.row().id()))
        .map(Changed::message)
        .toList();
  }

  Membership join() throws IOException {
    return Membership.join(
        store, layout, LockOwner.thisProcess(Membership.COMMAND, clock.instant()), 0);
  }

  Mover moverOf(Membership member) {
    return new Mover(
        store.database(), member, member.claims(), sent, Logger.getLogger("textspool")::warning);
  }
}
