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
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.store.Pauses;
import org.textspool.store.Restores;
import org.textspool.store.Store;
import org.textspool.store.Transfer;
import org.textspool.util.BadInputException;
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

  /** See {@link StoreOpener#restore}. Opening the database then holds the messages. */
  public Restored restore(BackupFile backup) throws IOException {
    new StoreOpener(layout, new DatabaseSettings(settings)).restore(backup);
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
