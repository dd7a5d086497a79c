package org.textspool.app;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.Consumer;
import org.textspool.events.EventTypes;
import org.textspool.job.Report;
import org.textspool.schedule.Pickup;
import org.textspool.search.Countries;
import org.textspool.search.Filter;
import org.textspool.search.MessageState;
import org.textspool.search.Page;
import org.textspool.search.StoredMessage;
import org.textspool.spool.OldFiles;
import org.textspool.spool.Place;
import org.textspool.store.Database;
import org.textspool.store.Outbox;
import org.textspool.store.PastRows;
import org.textspool.store.Store;
import org.textspool.store.StoredReports;
import org.textspool.util.Disk;

/** Removes what is older than {@code retention}, but for what is still to be sent or decided. */
final class Retention {
  private static final Duration LONGEST_PAUSE = Duration.ofHours(1);
  private static final String USER = "retention";

  private final Wiring wiring;
  private final Duration keep;
  private Instant nextRound = Instant.MIN;

  Retention(Wiring wiring, Duration keep) {
    this.wiring = wiring;
    this.keep = keep;
  }

  /** To be called about once a second, by one thread. A failure is no reason to stop sending. */
  void step(Consumer<String> announce) {
    Instant now = wiring.time().now();
    if (now.isBefore(nextRound)) {
      return;
    }
    nextRound = now.plus(Collections.min(List.of(LONGEST_PAUSE, keep.dividedBy(24))));
    try {
      round(now, now.minus(keep), announce);
    } catch (IOException e) {
      announce.accept(
          "retention could not remove all that is due, and will try again: " + Disk.describe(e));
    }
  }

  private void round(Instant now, Instant before, Consumer<String> announce) throws IOException {
    Store store = wiring.openStore();
    int files = new OldFiles(wiring.layout()).delete(before);
    int rows = clearRows(store.database(), before);
    rows +=
        new StoredReports(store)
            .edit(
                before,
                stored -> Report.edit(stored, report -> report.without(to -> true, text -> true)));
    if (files + rows > 0) {
      store
          .database()
          .change(
              Database.Durability.SYNCED,
              tx ->
                  new Outbox(tx)
                      .post(
                          EventTypes.ERASED,
                          now,
                          json ->
                              json.write("by", USER)
                                  .write("before", before.toString())
                                  .write("files", files)));
    }
    int dropped = dropShelved(store.database(), before);
    if (dropped + files > 0) {
      announce.accept(
          "retention has removed %d failed or held messages and %d other files"
              .formatted(dropped, files));
    }
    if (dropped + files + rows > 0) {
      store.purge(false);
    }
  }

  private int dropShelved(Database database, Instant before) throws IOException {
    new Pickup(database, wiring.layout(), wiring.reader(), wiring.time().clock())
        .pass(EnumSet.of(Place.FAILED, Place.HELD));
    Set<String> ids = Set.copyOf(database.read(tx -> new PastRows(tx).shelved(before)));
    ActionService service = new UseCases(wiring).actions();
    int dropped = 0;
    for (Iterator<String> all = ids.iterator(); all.hasNext(); ) {
      Set<String> some = new HashSet<>();
      while (all.hasNext() && some.size() < 1000) {
        some.add(all.next());
      }
      List<StoredMessage> old =
          service
              .searching()
              .search()
              .items(
                  EnumSet.of(MessageState.FAILED, MessageState.HELD), Filter.named(some), Page.ALL)
              .shown();
      dropped += service.actions().apply(Action.DROP, old, null, USER).size();
    }
    return dropped;
  }

  private static int clearRows(Database database, Instant before) throws IOException {
    Countries countries = new Countries();
    int rows = 0;
    for (long after = 0; after >= 0; ) {
      long from = after;
      NavigableMap<Long, String> some =
          database.read(tx -> new PastRows(tx).wholeEvents(before, from));
      some.replaceAll((seq, recipient) -> countries.standInFor(recipient));
      database.change(Database.Durability.LAZY, tx -> new PastRows(tx).anonymise(some));
      rows += some.size();
      after = some.isEmpty() ? -1 : some.lastKey();
    }
    for (int some = 1; some > 0; rows += some) {
      some = database.write(Database.Durability.LAZY, tx -> new PastRows(tx).expire(before));
    }
    return rows;
  }
}
