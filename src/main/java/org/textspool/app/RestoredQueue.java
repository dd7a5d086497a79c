package org.textspool.app;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.textspool.events.Event;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.MessageEvent;
import org.textspool.format.FormatSettings;
import org.textspool.format.MessageReader;
import org.textspool.group.Membership;
import org.textspool.inbound.HandOver;
import org.textspool.job.Mover;
import org.textspool.job.Recovery;
import org.textspool.message.FileName;
import org.textspool.message.LockOwner;
import org.textspool.message.Message;
import org.textspool.message.Pause;
import org.textspool.message.SendResult;
import org.textspool.schedule.Pickup;
import org.textspool.settings.Settings;
import org.textspool.spool.FileVersion;
import org.textspool.spool.IncomingFolder;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.RestoredFiles;
import org.textspool.spool.SentFolder;
import org.textspool.store.Database;
import org.textspool.store.Events;
import org.textspool.store.FileVersions;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.store.Nodes;
import org.textspool.store.Pauses;
import org.textspool.store.Restores;
import org.textspool.store.Store;
import org.textspool.store.Transaction;
import org.textspool.util.Disk;
import org.textspool.util.Durations;
import org.textspool.util.Processes;
import org.textspool.util.Times;

/**
 * Notices a queue that has come from a backup, or from a copy of a live one, and makes it safe.
 *
 * <p>Guarantee: it is paused, and all that may have gone since is held, before any process gets its
 * database. The database says that this is due until it is done, so it can be cut off anywhere.
 */
record RestoredQueue(
    Store store, QueueLayout layout, Settings settings, Clock clock, Consumer<String> announce) {
  static final String REASON = "it may have been sent after the backup or copy of ";

  /** Whether the queue is where it was last used, and nothing is due. */
  boolean isAtHome() throws IOException {
    Restores.Origin was = origin();
    Restores.Origin here = here();
    // A record's own equals leaves its class in a cache of the JDK, which keeps an undeployed WAR.
    return was.takenAt() == null
        && was.folder().equals(here.folder())
        && was.database().equals(here.database());
  }

  /** For one process at a time. */
  void settle() throws IOException {
    Restores.Origin was = origin();
    Restores.Origin here = here();
    boolean otherDatabase = Disk.differ(was.database(), here.database());
    if (was.takenAt() != null) {
      holdAll(was.takenAt());
    } else if (!(otherDatabase && store.isShared()) && isInUse()) {
      // Another machine may number the same folder in another way.
      return;
    } else if ((otherDatabase || Disk.differ(was.folder(), here.folder()))
        && (wasLive() || hasSentFiles())) {
      store.verify(true);
      holdAll(store.database().read(tx -> new Restores(tx).lastActive()));
    }
    store.database().change(Database.Durability.SYNCED, tx -> new Restores(tx).save(here));
  }

  private boolean isInUse() throws IOException {
    return Membership.owners(store, layout).stream()
        .anyMatch(owner -> !store.isShared() || !Processes.hasEnded(owner.host(), owner.pid()));
  }

  private boolean wasLive() throws IOException {
    return !Recovery.unknownFolders(store.database(), layout).isEmpty()
        || store.database().read(tx -> new Nodes(tx).all()).stream()
            .anyMatch(node -> !node.evicted() && !node.owner().role().equals(Membership.COMMAND));
  }

  /** The run may have ended after its files were copied, and before its database was. */
  private boolean hasSentFiles() throws IOException {
    try (Stream<FileName> names = new QueueFolder(layout.root()).names()) {
      List<String> ids = names.flatMap(name -> name.embeddedId().stream()).toList();
      return store
          .database()
          .read(
              tx -> {
                for (String id : ids) {
                  if (new FileVersions(tx).isOver(id)) {
                    return true;
                  }
                }
                return false;
              });
    }
  }

  private void holdAll(Instant takenAt) throws IOException {
    Instant now = clock.instant();
    String taken = Times.UTC.of(takenAt);
    Pause pause =
        Pause.ofQueue(
            System.getProperty("user.name", "?"),
            ("it was restored from a backup or copy of %s, which was %s old. STOPs that came later"
                    + " are missing: add those before you resume. Messages that were waiting may"
                    + " have gone since, and are held")
                .formatted(taken, Durations.format(Duration.between(takenAt, now).abs())),
            now);
    store
        .database()
        .change(
            Database.Durability.SYNCED,
            tx -> {
              new Restores(tx).save(new Restores.Origin("", "", takenAt));
              new Pauses(tx).add(pause);
            });
    MessageReader reader = new FormatSettings(settings).reader();
    try (Membership member =
        Membership.join(store, layout, LockOwner.thisProcess(Membership.COMMAND, now), 0)) {
      Mover mover =
          new Mover(
              store.database(), member, member.claims(), SentFolder.ifPresent(layout), announce);
      new RequestEnqueuer(layout, store::database, clock).recover();
      // An automatic answer that was still owed may have gone since, like any other message.
      new HandOver(store.database(), new IncomingFolder(layout, clock)).ofAll();
      new RestoredFiles(layout, reader, clock).gather(member.claims());
      mover.finish(write(tx -> takeOver(tx, member.token())));
      new Pickup(store.database(), layout, reader, clock).pass(EnumSet.allOf(Place.class));
      for (List<MessageRow> some = due(now, "");
          !some.isEmpty();
          some = due(now, some.get(some.size() - 1).id())) {
        hold(some, REASON + taken + " was taken", reader, mover);
      }
    }
    announce.accept(pause.describe(Times.UTC));
  }

  private List<Mover.Move> takeOver(Transaction tx, String node) throws IOException {
    List<Mover.Move> moves = new ArrayList<>();
    for (MessageRow row : new Restores(tx).takeOverAll(node)) {
      MessageRow next = row.state().place() == null ? asFound(row) : row;
      if (row.state() == MessageRow.State.SENDING) {
        SendResult lost = new SendResult.InDoubt("the request was in flight", true);
        next =
            row.becoming(MessageRow.State.WAITING, "", clock.instant())
                .with(row.past().answered(lost, row.past().attempts().plusDoubt(true), null, null));
      }
      moves.add(new Mover.Move(new Messages(tx).save(next), null));
    }
    return moves;
  }

  /** A file is deleted only if it is just as its row says, but tar keeps only whole seconds. */
  private MessageRow asFound(MessageRow row) throws IOException {
    MessageRow.File was = row.file();
    for (FileName name : List.of(was.name().aliasFor(row.id()), was.name())) {
      FileVersion is = FileVersion.of(name.in(layout.root())).orElse(null);
      if (is != null
          && is.modified().getEpochSecond() == was.version().modified().getEpochSecond()
          && QueueFolder.hashOf(name.in(layout.root())).equals(was.sha256())) {
        return row.with(
            new MessageRow.File(Place.QUEUE, name, is, was.sha256(), was.queuedAt()), row.facts());
      }
    }
    return row;
  }

  private void hold(List<MessageRow> rows, String reason, MessageReader reader, Mover mover)
      throws IOException {
    Instant now = clock.instant();
    HistoryPolicy history = Wiring.historyOf(settings);
    List<MessageEvent> events = new ArrayList<>();
    List<Mover.Move> moves = new ArrayList<>();
    for (MessageRow row : rows) {
      Message written = QueueFolder.messageIn(row.file().in(layout), reader).orElse(null);
      events.add(row.event(Event.HELD, now, written, row.facts().sender()).because(reason));
      MessageRow held = row.becoming(MessageRow.State.HELD, reason, now).with(row.past().doubted());
      moves.add(new Mover.Move(held.inHandOf(mover.member().token()), null));
    }
    mover.finish(
        write(
            tx -> {
              for (int i = 0; i < moves.size(); i++) {
                new Messages(tx).save(moves.get(i).row());
                new Events(tx, history).add(events.get(i));
              }
              return moves;
            }));
  }

  private List<MessageRow> due(Instant now, String after) throws IOException {
    return store.database().read(tx -> new Restores(tx).dueBy(now, after));
  }

  private <T> T write(Database.Work<T> work) throws IOException {
    return store.database().write(Database.Durability.SYNCED, work);
  }

  private Restores.Origin origin() throws IOException {
    return store.database().read(tx -> new Restores(tx).origin());
  }

  private Restores.Origin here() throws IOException {
    return new Restores.Origin(Disk.identity(layout.root()), store.identity(), null);
  }
}
