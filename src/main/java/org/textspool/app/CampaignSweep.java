package org.textspool.app;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.format.MessageReader;
import org.textspool.group.Membership;
import org.textspool.job.Mover;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.Teams;
import org.textspool.schedule.Pickup;
import org.textspool.spool.Claim;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.store.Campaigns;
import org.textspool.store.Database;
import org.textspool.store.Events;
import org.textspool.store.ManualChanges;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.store.Transaction;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;
import org.textspool.util.Threads;

/**
 * Drops the files of a campaign that no longer may go, with the guarantee of {@link
 * MessageActions}. One that nobody has read yet gets a row only for that, which costs far less than
 * a pickup.
 */
record CampaignSweep(MessageActions actions, Membership member, Place place, String user) {
  private static final int AT_A_TIME = 250;
  private static final int THREADS = 4;

  /**
   * @param row the one that it gets if it has none
   * @param message null if the file makes no sense
   */
  private record Outdated(MessageRow row, @Nullable Message message) {}

  /** In several threads, so that files, the disk and the database are at work together. */
  void drop(List<FileName> names) throws IOException {
    List<List<FileName>> batches = new ArrayList<>();
    for (int from = 0; from < names.size(); from += AT_A_TIME) {
      batches.add(names.subList(from, Math.min(names.size(), from + AT_A_TIME)));
    }
    Threads.forEach(batches, Math.min(THREADS, batches.size()), this::dropBatch);
  }

  private void dropBatch(List<FileName> names) throws IOException {
    List<FileName> left = tryToDrop(names);
    if (!left.isEmpty()) {
      new Pickup(actions.store().database(), actions.layout(), actions.reader(), actions.clock())
          .look(place, left);
      tryToDrop(left);
    }
  }

  /** Returns the others, whose rows may not be in line with them. */
  private List<FileName> tryToDrop(List<FileName> names) throws IOException {
    List<Outdated> files = new ArrayList<>();
    for (FileName name : names) {
      FileVersion version = FileVersion.of(name.in(place.in(actions.layout()))).orElse(null);
      if (version != null) {
        files.add(read(name, version));
      }
    }
    List<Mover.Move> moves =
        actions.store().database().write(Database.Durability.SYNCED, tx -> record(tx, files));
    Set<FileName> left = new HashSet<>(names);
    actions.moverOf(member).finish(moves).forEach(moved -> left.remove(moved.row().file().name()));
    return List.copyOf(left);
  }

  private Outdated read(FileName name, FileVersion version) {
    byte[] content = {};
    Message message = null;
    try {
      content = QueueFolder.read(name.in(place.in(actions.layout())), MessageReader.MAX_BYTES);
      message = actions.reader().read(".json", content);
    } catch (IOException | BadInputException e) {
      Logger.getLogger("textspool").log(Level.FINEST, "A file has gone, or is no message", e);
    }
    MessageRow row =
        MessageRow.of(
            name.embeddedId().orElseThrow(),
            new MessageRow.File(place, name, version, Sha256.hex(content), version.modifiedNanos()),
            message == null ? MessageRow.Facts.none(Teams.NONE) : MessageRow.Facts.of(message),
            MessageRow.Plan.UNREAD,
            "");
    return new Outdated(
        row.becoming(MessageRow.State.REMOVED, "", actions.clock().instant())
            .inHandOf(member.token()),
        message);
  }

  private List<Mover.Move> record(Transaction tx, List<Outdated> files) throws IOException {
    member.showLife(tx);
    ManualChanges changes = new ManualChanges(tx, member.token(), actions.clock().instant());
    List<Mover.Move> moves = new ArrayList<>();
    for (Outdated file : files) {
      Mover.Move move = remove(changes, file.row());
      if (move != null) {
        moves.add(move);
        new Events(tx, actions.history())
            .add(
                move.row()
                    .event(
                        Event.DROPPED, changes.now(), file.message(), move.row().facts().sender())
                    .doneBy(user));
      }
    }
    return moves;
  }

  private Mover.@Nullable Move remove(ManualChanges changes, MessageRow fresh) throws IOException {
    MessageRow.File file = fresh.file();
    Path path = file.in(actions.layout());
    // Since it was listed, a sender may have dropped it, or another replacement have written it.
    if (!Files.exists(path)
        || !new Campaigns(changes.tx()).isOutdated(requireNonNull(fresh.campaignTag()))) {
      return null;
    }
    boolean plain = place == Place.QUEUE && fresh.facts().recipient() != null;
    if (plain && changes.dropWaiting(fresh.id(), file)) {
      return new Mover.Move(fresh, null);
    } else if (plain && new Messages(changes.tx()).addIfNew(fresh)) {
      // No worker can know of it, so it is as good as claimed.
      return new Mover.Move(fresh, new Claim(fresh.id(), file.name(), path));
    }
    MessageRow known = changes.atRest(place, file.name(), file.version()).orElse(null);
    return known == null ? null : new Mover.Move(changes.drop(known), null);
  }
}
