package org.textspool.upgrade;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import org.textspool.events.HistoryPolicy;
import org.textspool.format.MessageReader;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.StorePlace;
import org.textspool.store.Database;
import org.textspool.store.Store;
import org.textspool.util.Disk;
import org.textspool.util.Printable;

/**
 * Brings a queue of format 1 into its database.
 *
 * <p>Guarantee: it can be cut off anywhere and run again. The format file first says {@code
 * 2-importing}, which earlier releases refuse. While it does, no old record changes, and each try
 * starts with empty tables. The commit point is {@code 2-clearing}, after which the old records are
 * only deleted. The caller keeps other processes of this release away.
 */
public record Upgrade(
    QueueLayout layout, MessageReader reader, Clock clock, Consumer<String> announce) {
  private static final String IMPORTING = "2-importing";
  private static final String CLEARING = "2-clearing";
  private static final Pattern OLD_RECORDS =
      Pattern.compile(
          "(journal|ledger|opt-outs)(\\..+)?|amendments|deliveries|doubts|ended|holder|holding|hooks"
              + "|incoming|index|nodes|proofs|pulse|requests|running|stop|users|\\..+\\.tmp");

  /** The store is that of the old group, if the queue belongs to one. */
  public void run(Store store, StorePlace place) throws IOException {
    String queue = requireNonNullElse(place.id(), UUID.randomUUID().toString());
    OldGroup group = store.isShared() ? new OldGroup(store, queue) : null;
    try (OldLocks locks = new OldLocks(layout, group)) {
      if (!layout.format().equals(CLEARING)) {
        locks.take();
        if (layout.format().equals("1") && !store.isEmpty()) {
          throw new IOException(
              "the queue has format 1, but "
                  + store
                  + " is of format 2 already, so nothing is sent:"
                  + " see \"Upgrading\" in CHANGELOG.md");
        }
        layout.markFormat(IMPORTING);
        announce.accept("upgrading the queue, after which earlier releases cannot use it");
        store.recreate(queue);
        place.mark();
        importAll(new Importer(layout, store.database(), clock.instant(), announce), group);
        // A node that was starting may have passed the format file just before it changed.
        locks.refuseLiveNodes();
        layout.markFormat(CLEARING);
      }
      store.open();
      clear(group);
    }
    layout.markAsUsed();
    announce.accept("the queue has been upgraded");
  }

  private void importAll(Importer importer, @Nullable OldGroup group) throws IOException {
    new OldClaims(layout).gather();
    new HistoryImport(importer).run();
    new StatusImport(importer).run();
    // The command may not have been given the settings of a run.
    HistoryPolicy history =
        new HistoryPolicy(Files.exists(layout.state("history")) ? null : Duration.ZERO, false);
    new MessageImport(importer, reader, history).run(group);
    new LedgerImport(importer).run(group);
    new ReceiptImport(importer, history).run();
    new PeopleImport(importer).run();
    importer.commit(Database.Durability.SYNCED);
  }

  private void clear(@Nullable OldGroup group) throws IOException {
    if (group != null) {
      group.deleteRows();
      delete(group.indexFolder());
    }
    for (Path entry : Disk.list(layout.state())) {
      String name = String.valueOf(entry.getFileName());
      if (OLD_RECORDS.matcher(name).matches()) {
        delete(entry);
      } else if (name.matches("history|events|receipts|replies")) {
        clearDaily(entry);
      }
    }
  }

  /** A file that is none of textspool's was not imported, so it is not deleted either. */
  private void clearDaily(Path folder) throws IOException {
    for (Path file : Disk.list(folder)) {
      if (Importer.dayOf(file).isPresent() || file.toString().endsWith(".down")) {
        Files.delete(file);
      } else {
        announce.accept(
            Printable.line(file + " is named after no day, so it was left out: move or delete it"));
      }
    }
    if (Disk.list(folder).isEmpty()) {
      Files.delete(folder);
    }
  }

  static void delete(Path path) throws IOException {
    if (Files.exists(path)) {
      PathUtils.delete(path);
    }
  }
}
