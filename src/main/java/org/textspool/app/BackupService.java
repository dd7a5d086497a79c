package org.textspool.app;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;
import org.textspool.message.FileName;
import org.textspool.message.Pause;
import org.textspool.settings.Settings;
import org.textspool.spool.BackupFile;
import org.textspool.spool.BackupWriter;
import org.textspool.spool.Claims;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.StorePlace;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.store.Pauses;
import org.textspool.store.Restores;
import org.textspool.store.Store;
import org.textspool.store.Transfer;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;
import org.textspool.util.Times;

/** Takes a backup of a queue that may be sending, and restores one. */
public record BackupService(
    QueueLayout layout, Settings settings, IOSupplier<Store> store, Clock clock) {

  /**
   * @param unreadable the files that were left out, since this user cannot read them
   */
  public record Taken(String file, String takenAt, long bytes, List<String> unreadable) {}

  /**
   * @param held those that may have gone since
   * @param scheduled those that wait for their time
   */
  public record Restored(
      String takenAt, long ageSeconds, long held, long scheduled, boolean paused) {}

  /**
   * The database comes first, so a file that it lacks is new, and one that only it has has gone.
   * Only callbacks go the other way, from files into the database.
   */
  public Taken backUp(Path file) throws IOException, BadInputException {
    Path target = file.toAbsolutePath();
    if (!BackupFile.mayReplace(target)) {
      throw new BadInputException(file + " exists and is no backup: give another name");
    } else if (target.resolveSibling("").toRealPath().startsWith(layout.root().toRealPath())) {
      throw new BadInputException("the backup cannot lie in the queue: name a file outside it");
    }
    Store source = store.get();
    try (BackupWriter archive = new BackupWriter(layout, target)) {
      archive.addTree(layout.state("spill"));
      Instant now = clock.instant();
      String queue;
      try (Store snapshot = Store.inFile(archive.database())) {
        queue = new Transfer(source, snapshot).backUp(now);
      }
      archive.addAll(true);
      // For the files that have left a hidden folder while the others were read.
      archive.addAll(false);
      for (MessageRow missed :
          source
              .database()
              .read(tx -> new Restores(tx).unsent(row -> !archive.has(row.file().in(layout))))) {
        follow(missed, source.database(), archive);
      }
      List<String> unreadable = archive.finish(now, queue);
      return new Taken(target.toString(), Times.UTC.of(now), Files.size(target), unreadable);
    }
  }

  /** Opening the database is what holds the messages. Can be cut off and run again. */
  public Restored restore(BackupFile backup) throws IOException {
    unpack(backup);
    long age = Duration.between(backup.takenAt(), clock.instant()).toSeconds();
    Restored restored =
        store
            .get()
            .database()
            .read(
                tx ->
                    new Restored(
                        Times.UTC.of(backup.takenAt()),
                        Math.max(0, age),
                        new Restores(tx).count(MessageRow.State.HELD, RestoredQueue.REASON),
                        new Restores(tx).count(MessageRow.State.WAITING, ""),
                        new Pauses(tx).all().stream().anyMatch(Pause::coversAll)));
    Files.deleteIfExists(layout.restoreMark());
    if (!restored.paused()) {
      throw new IOException(
          layout.root() + " has been restored and resumed: restore into an empty folder");
    }
    return restored;
  }

  /**
   * Fills an empty queue from a backup. Until the format is marked, nothing else opens the queue,
   * and another try starts afresh. From then on it has nothing left to do.
   */
  private void unpack(BackupFile backup) throws IOException {
    DatabaseSettings database = new DatabaseSettings(settings);
    StorePlace place =
        database.isSet()
            ? new StorePlace(layout, backup.queue(), database.file())
            : StorePlace.inside(layout);
    Path mark = layout.restoreMark();
    if (!Files.exists(mark) || !Files.readString(mark).equals(backup.sha256())) {
      refuseUnlessEmpty(place);
      layout.refuseToLockOutItsUser();
      layout.prepare();
    }
    opener().alone(() -> !layout.format().isEmpty() || fill(backup, place));
  }

  private void refuseUnlessEmpty(StorePlace place) throws IOException {
    if (!layout.isEmpty()) {
      throw new IOException(layout.root() + " is not empty: restore into an empty folder");
    } else if (place.id() == null) {
      DatabaseSettings.refuseNetworkShare(
          layout.database(), Files.getFileStore(layout.root()).type());
      return;
    }
    try (Store store = opener().connect(place)) {
      if (!store.isEmpty() || store.holdsOtherThan(place.id())) {
        throw new IOException(
            store + " has records already: restore into a new file, or an empty schema");
      }
    }
  }

  private boolean fill(BackupFile backup, StorePlace place) throws IOException {
    Disk.replace(layout.restoreMark(), backup.sha256());
    backup.extractTo(layout);
    if (place.id() != null) {
      place.beginMove(backup.queue());
      try (Store source = Store.inFile(layout.database());
          Store target = opener().connect(place)) {
        StoreOpener.refuseAnotherQueues(target, place);
        source.open();
        new Transfer(source, target).run(backup.queue(), () -> {});
      }
    }
    place.mark();
    place.finishMove();
    layout.markAsUsed();
    return true;
  }

  private StoreOpener opener() {
    return new StoreOpener(layout, new DatabaseSettings(settings));
  }

  /** A file returns from a claim only after a write. So it has gone if its row stays the same. */
  private void follow(MessageRow first, Database database, BackupWriter archive)
      throws IOException {
    MessageRow row = first;
    while (row != null && row.state().place() != null) {
      Path resting = row.file().in(layout);
      Path claimed = Claims.pathOf(layout, row.id(), row.file().name()).orElse(resting);
      Path folder = requireNonNull(row.state().place()).in(layout);
      for (Path path :
          List.of(
              resting,
              claimed,
              row.file().name().in(folder),
              row.file().name().aliasFor(row.id()).in(folder))) {
        if (archive.add(path)) {
          archive.add(
              new FileName(FileName.of(path).escaped() + ".reason").in(path.resolveSibling("")));
          return;
        }
      }
      MessageRow now = database.read(tx -> new Messages(tx).find(first.id())).orElse(null);
      row = row.equals(now) ? null : now;
    }
  }
}
