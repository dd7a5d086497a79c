package org.textspool.app;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;
import org.textspool.settings.SettingsException;
import org.textspool.spool.QueueBusyException;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.QueueLock;
import org.textspool.spool.StorePlace;
import org.textspool.store.DatabaseException;
import org.textspool.store.JobTables;
import org.textspool.store.Store;
import org.textspool.store.Transfer;
import org.textspool.upgrade.Upgrade;

/**
 * Opens a queue's database, and creates or moves it where that is due.
 *
 * <p>Guarantee: a queue that shows signs of use never gets an empty database. A move takes effect
 * when the queue's mark changes, and one that is cut off before or after that can be run again.
 */
record StoreOpener(QueueLayout layout, DatabaseSettings database) {
  /** A file's lock is the whole process's, so its threads have to take turns for it. */
  private static final Object OPENING = new Object();

  Store open(boolean toSend, Consumer<String> announce) throws IOException {
    boolean used = layout.hasKnownFormat();
    if (!toSend) {
      layout.refuseToLockOutItsUser();
    }
    layout.prepare();
    if (!used || (toSend && database.isSet())) {
      alone(() -> prepare(toSend));
    }
    Store store = existing(named(StorePlace.of(layout)), toSend);
    try {
      RestoredQueue queue =
          new RestoredQueue(store, layout, database.settings(), Clock.systemUTC(), announce);
      return queue.isAtHome()
          ? store
          : alone(
              () -> {
                queue.settle();
                return store;
              });
    } catch (IOException | RuntimeException e) {
      try (store) {
        throw e;
      }
    }
  }

  /** Creates nothing in the queue's folder. */
  Store readOnly() throws IOException {
    layout.hasKnownFormat();
    StorePlace place = named(StorePlace.of(layout));
    Path file = place.file();
    return file == null ? connect(place) : Store.readOnly(file);
  }

  /** Returns the id that the queue had outside its folder. */
  String leave() throws IOException {
    layout.hasKnownFormat();
    layout.prepare();
    return alone(this::moveBack);
  }

  void upgrade(Upgrade upgrade) throws IOException {
    layout.prepare();
    alone(() -> layout.needsUpgrade() && importOldRecords(upgrade));
  }

  /** The queue's folder may be no place for a database, so one that is named is filled directly. */
  private boolean importOldRecords(Upgrade upgrade) throws IOException {
    StorePlace place = named(StorePlace.of(layout));
    if (place.id() == null
        && database.isSet()
        && database.file() != null
        && !Files.exists(layout.database())) {
      place = newPlace(place);
    }
    try (Store store = connect(place)) {
      refuseAnotherQueues(store, place);
      upgrade.run(store, place);
    }
    place.finishMove();
    return true;
  }

  private boolean prepare(boolean toSend) throws IOException {
    if (!layout.hasKnownFormat()) {
      create();
    }
    StorePlace place = StorePlace.of(layout);
    if (toSend && database.isSet()) {
      boolean due = place.id() == null || (place.file() != null && database.file() == null);
      (due ? moveOut(place) : place).finishMove();
    }
    return true;
  }

  private void create() throws IOException {
    StorePlace place = StorePlace.of(layout);
    if (place.id() == null && !hasTables(layout.database())) {
      Optional<Path> sign = place.signOfUse();
      if (sign.isPresent()) {
        throw DatabaseException.damaged(
            layout.database()
                + " is missing or empty, though "
                + sign.get()
                + " shows that the queue has been used");
      }
      place = database.isSet() ? newPlace(place) : place;
      try (Store store = connect(place)) {
        refuseAnotherQueues(store, place);
        store.create(requireNonNullElse(place.id(), UUID.randomUUID().toString()));
      }
      place.mark();
      place.finishMove();
    }
    layout.markAsUsed();
  }

  private StorePlace moveOut(StorePlace from) throws IOException {
    Closeable lock =
        QueueLock.acquire(layout)
            .orElseThrow(() -> QueueBusyException.heldBy(layout, "another process"));
    try (lock;
        Store source = existing(from, true)) {
      StorePlace to = newPlace(from);
      try (Store target = connect(to)) {
        refuseAnotherQueues(target, to);
        new Transfer(source, target).run(requireNonNull(to.id()), to::mark);
      }
      return to;
    }
  }

  private String moveBack() throws IOException {
    StorePlace from = StorePlace.of(layout);
    StorePlace to = StorePlace.inside(layout);
    Optional<String> known = from.id() == null ? from.moving() : Optional.of(from.id());
    String id = known.orElseThrow(() -> new SettingsException("this queue is in no group"));
    if (from.id() != null) {
      Closeable lock =
          QueueLock.acquire(layout)
              .orElseThrow(() -> QueueBusyException.heldBy(layout, "another process"));
      try (lock;
          Store source = existing(named(from), true);
          Store target = connect(to)) {
        from.finishMove();
        from.beginMove(id);
        new Transfer(source, target).run(id, to::mark);
      }
    }
    discard(new StorePlace(layout, id, database.file()));
    to.finishMove();
    return id;
  }

  private void discard(StorePlace left) throws IOException {
    try (Store store = connect(left)) {
      refuseAnotherQueues(store, left);
      store.dropTables();
    }
    Path file = left.file();
    if (file != null) {
      StorePlace.deleteDatabase(file);
      StorePlace.deleteDatabase(JobTables.fileBeside(file));
    }
  }

  /** The id is noted first, so that a second try replaces what the first has left. */
  private StorePlace newPlace(StorePlace from) throws IOException {
    Path file = database.file();
    String id = from.moving().orElse(UUID.randomUUID().toString());
    from.beginMove(id);
    return new StorePlace(layout, id, file);
  }

  /** The place as the settings give it, since a person may have moved a file outside the queue. */
  private StorePlace named(StorePlace place) {
    if (place.id() == null) {
      return place;
    }
    if (!database.isSet() || (place.file() == null) != (database.file() == null)) {
      throw new SettingsException(
          (place.file() == null
                  ? "this queue belongs to a group: set database to the group's"
                  : "this queue's database is " + place.file() + ": set database to that")
              + ", with which 'textspool leave-group' also takes it back");
    }
    return new StorePlace(layout, place.id(), database.file());
  }

  private Store existing(StorePlace place, boolean verified) throws IOException {

    Store store = connect(place);
    try {
      store.checkPresent();
      store.open();
      refuseAnotherQueues(store, place);
      if (verified) {
        store.verify(false);
      }
      return store;
    } catch (IOException | RuntimeException e) {
      try (store) {
        throw e;
      }
    }
  }

  Store connect(StorePlace place) throws IOException {
    Path file = place.file();
    return file == null
        ? database.group(requireNonNull(place.id()))
        : DatabaseSettings.inFile(file);
  }

  static void refuseAnotherQueues(Store store, StorePlace place) throws IOException {
    if (place.id() != null && store.holdsOtherThan(place.id())) {
      throw new IOException(store + " holds other records than this queue's: correct database");
    }
  }

  private static boolean hasTables(Path file) throws IOException {
    if (!Files.exists(file)) {
      return false;
    }
    try (Store store = DatabaseSettings.inFile(file)) {
      return !store.isEmpty();
    }
  }

  /** Several nodes may start at once. The first does the work, and the others wait for it. */
  <T> T alone(IOSupplier<T> step) throws IOException {
    synchronized (OPENING) {
      try (FileChannel channel =
          FileChannel.open(
              layout.state("opening"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        channel.lock();
        return step.get();
      }
    }
  }
}
