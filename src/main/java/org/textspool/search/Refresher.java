package org.textspool.search;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.textspool.format.MessageReader;
import org.textspool.group.Membership;
import org.textspool.message.FileName;
import org.textspool.schedule.Pickup;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Database;
import org.textspool.store.DatabaseException;
import org.textspool.store.Store;
import org.textspool.store.Transfer;

/**
 * Brings the rows in line with the files before a look.
 *
 * <p>What is learnt goes into the queue's own database only where that spares real work, since
 * another command may read the same files under other settings. Otherwise, and for those who cannot
 * write there, it goes into a scratch copy.
 */
public record Refresher(Store store, QueueLayout layout, MessageReader reader, Clock clock) {
  /** A folder of no more files is checked for each look. */
  static final int SMALL = 2000;

  /** Two changes of a folder within this time may leave it with the same stamp. */
  private static final Duration COARSEST_STAMP = Duration.ofSeconds(1);

  /**
   * @param names file names and ids whose files are checked in any case
   */
  <T> T look(Set<String> names, IOFunction<Database, T> look) throws IOException {
    Database own = store.database();
    boolean sending = !Membership.owners(store, layout).isEmpty();
    long rows = own.read(tx -> tx.number("SELECT count(*) FROM message"));
    Set<Place> checked = EnumSet.allOf(Place.class);
    Map<Place, Instant> stamps = new EnumMap<>(Place.class);
    for (Place place : largeFolders()) {
      Instant stamp = ((FileTime) Files.getAttribute(place.in(layout), "unix:ctime")).toInstant();
      if ((sending && place == Place.QUEUE) || wasChecked(place, stamp, rows)) {
        checked.remove(place);
      } else {
        stamps.put(place, stamp);
      }
    }
    if (!sending && rows <= SMALL && stamps.isEmpty()) {
      return inScratch(checked, names, List.of(), look);
    }
    stamps.values().removeIf(stamp -> stamp.isAfter(clock.instant().minus(COARSEST_STAMP)));
    try {
      refresh(own, checked, names);
    } catch (DatabaseException cannotWrite) {
      return inScratch(checked, names, List.of(), look);
    }
    stamps.forEach(this::noteChecked);
    return look.apply(own);
  }

  /** Does the work on a scratch copy that has all waiting files, and all that the guard goes by. */
  <T> T rehearse(Database.Work<T> work) throws IOException {
    return inScratch(
        EnumSet.of(Place.QUEUE),
        Set.of(),
        List.of("queue", "dedup_key", "allowance", "opt_out", "campaign", "campaign_row"),
        scratch -> scratch.write(Database.Durability.LAZY, work));
  }

  /** Checks every file of these folders, and changes nothing in the queue's own database. */
  private <T> T inScratch(
      Set<Place> places, Set<String> names, List<String> tables, IOFunction<Database, T> look)
      throws IOException {
    try (Store scratch = Store.scratch()) {
      new Transfer(store, scratch).copyMessages(tables);
      refresh(scratch.database(), places, names);
      return look.apply(scratch.database());
    }
  }

  void refresh(Database database, Set<Place> places, Set<String> names) throws IOException {
    Pickup pickup = new Pickup(database, layout, reader, clock);
    pickup.pass(places);
    List<FileName> named = names.stream().flatMap(Refresher::filesFor).toList();
    for (Place place : Place.values()) {
      pickup.look(place, places.contains(place) ? List.of() : named);
    }
  }

  private List<Place> largeFolders() throws IOException {
    List<Place> large = new ArrayList<>();
    for (Place place : Place.values()) {
      try (Stream<FileName> names = new QueueFolder(place.in(layout)).names()) {
        if (names.skip(SMALL).findAny().isPresent()) {
          large.add(place);
        }
      }
    }
    return large;
  }

  /** An edit in place leaves the stamp as it is, so a check counts for a millisecond a row. */
  private boolean wasChecked(Place place, Instant stamp, long rows) throws IOException {
    Instant now = clock.instant();
    return store
        .database()
        .read(
            tx ->
                tx.exists(
                    "SELECT 1 FROM folder_check WHERE folder = ? AND stamp = ? AND checked_at"
                        + " BETWEEN ? AND ?",
                    place.label(),
                    stamp,
                    now.minusMillis(rows),
                    now));
  }

  private void noteChecked(Place place, Instant stamp) {
    try {
      store
          .database()
          .change(
              Database.Durability.LAZY,
              tx ->
                  tx.update(
                      "INSERT INTO folder_check VALUES (?, ?, ?) ON CONFLICT (folder) DO UPDATE SET"
                          + " stamp = excluded.stamp, checked_at = excluded.checked_at",
                      place.label(),
                      stamp,
                      clock.instant()));
    } catch (IOException e) {
      Logger.getLogger("textspool").log(Level.FINE, "The next look will check the files again", e);
    }
  }

  private static Stream<FileName> filesFor(String typed) {
    FileName name = FileName.typed(typed);
    if (typed.matches(FileName.ID)) {
      return Stream.of(name, FileName.forNew(typed));
    }
    return typed.matches("[^/\\x00]+") && name.byteLength() <= 255
        ? Stream.of(name)
        : Stream.empty();
  }
}
