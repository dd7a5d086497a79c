package org.textspool.schedule;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Priority;
import org.textspool.policy.Planner;
import org.textspool.spool.Enqueuer;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Database;
import org.textspool.store.FileVersions;
import org.textspool.store.OptOutTable;
import org.textspool.store.Transaction;

/**
 * Brings the rows in line with the files, and reads only those that are new or have changed. Any
 * number of pickups may work on a queue at once. Each is for one thread.
 */
public final class Pickup {
  private static final int MOST_WITHDRAWN_AT_ONCE = 50_000;

  private final Database database;
  private final QueueLayout layout;
  private final Clock clock;
  private final @Nullable Planner planner;
  private final Inspector inspector;

  /** Makes of a file what is to be stored: nothing if it has gone, and several if it was split. */
  interface Inspector {
    List<Found> inspect(Place place, FileName name, FileVersion version) throws IOException;
  }

  /**
   * @param changes how many files were new, changed or gone
   * @param urgent whether any of them has high priority
   * @param unfinished the files that some node has in hand, which are to be looked at again
   */
  public record Result(int changes, boolean urgent, List<FileName> unfinished) {}

  /** For a command. No message that it finds is sent before a sender has read it too. */
  public Pickup(Database database, QueueLayout layout, MessageReader reader, Clock clock) {
    this(
        database,
        layout,
        clock,
        null,
        (place, name, version) ->
            Stream.ofNullable(Found.read(layout, reader, place, name, version)).toList());
  }

  Pickup(
      Database database,
      QueueLayout layout,
      Clock clock,
      @Nullable Planner planner,
      Inspector inspector) {
    this.database = database;
    this.layout = layout;
    this.clock = clock;
    this.planner = planner;
    this.inspector = inspector;
  }

  /** Goes through these folders whole. */
  public void pass(Set<Place> places) throws IOException {
    Map<Place, FolderPass> passes = new EnumMap<>(Place.class);
    for (Place place : places) {
      try (FolderPass pass = new FolderPass(place.in(layout))) {
        while (!pass.isOver()) {
          look(place, pass.next(FileVersions.AT_ONCE));
        }
        passes.put(place, pass);
      }
    }
    // Only now, so that a file that was moved by hand is found before it is missed.
    for (Map.Entry<Place, FolderPass> pass : passes.entrySet()) {
      withdrawUnseen(pass.getKey(), pass.getValue());
    }
  }

  /** Looks at these files, which need not exist. */
  public Result look(Place place, Collection<FileName> names) throws IOException {
    if (planner != null) {
      Enqueuer.tidy(layout.root(), names, clock);
    }
    List<FileName> all = names.stream().filter(QueueFolder::isMessageName).toList();
    List<FileName> unfinished = new ArrayList<>();
    int changes = 0;
    boolean urgent = false;
    for (int from = 0; from < all.size(); from += FileVersions.AT_ONCE) {
      Result some =
          lookAtOnce(place, all.subList(from, Math.min(all.size(), from + FileVersions.AT_ONCE)));
      changes += some.changes();
      urgent |= some.urgent();
      unfinished.addAll(some.unfinished());
    }
    return new Result(changes, urgent, unfinished);
  }

  void withdrawUnseen(Place place, FolderPass pass) throws IOException {
    List<FileName> unseen;
    do {
      unseen =
          database.read(
              tx -> new FileVersions(tx).namesExcept(place, pass::hasSeen, MOST_WITHDRAWN_AT_ONCE));
      unseen.forEach(pass::markSeen);
      look(place, unseen);
    } while (unseen.size() == MOST_WITHDRAWN_AT_ONCE);
  }

  private Result lookAtOnce(Place place, List<FileName> names) throws IOException {
    Map<FileName, FileVersions.Known> rows =
        database.read(tx -> new FileVersions(tx).of(place, names));
    Path folder = place.in(layout);
    List<Found> found = new ArrayList<>();
    List<FileName> gone = new ArrayList<>();
    for (FileName name : names) {
      FileVersions.Known row = rows.get(name);
      FileVersion version = FileVersion.of(name.in(folder)).orElse(null);
      if (version != null && !isCurrent(row, version)) {
        found.addAll(inspector.inspect(place, name, version));
      } else if (version == null && row != null) {
        gone.add(name);
      }
    }
    int changes = found.size() + gone.size();
    return new Result(
        changes,
        found.stream().anyMatch(file -> file.row().facts().priority() == Priority.HIGH),
        // What a power cut takes of this is read again.
        changes == 0
            ? List.of()
            : database.write(Database.Durability.LAZY, tx -> store(tx, place, found, gone)));
  }

  private boolean isCurrent(FileVersions.@Nullable Known row, FileVersion version) {
    return row != null
        && row.version().equals(version)
        && (planner == null || row.plan() == planner.settings());
  }

  private List<FileName> store(Transaction tx, Place place, List<Found> found, List<FileName> gone)
      throws IOException {
    Identity identity =
        new Identity(tx, layout, planner, clock.instant(), !new OptOutTable(tx).isEmpty());
    List<FileName> unfinished = new ArrayList<>();
    for (Found file : found) {
      if (!identity.store(file)) {
        unfinished.add(file.row().file().name());
      }
    }
    for (FileName name : gone) {
      identity.withdraw(place, name);
    }
    return unfinished;
  }
}
