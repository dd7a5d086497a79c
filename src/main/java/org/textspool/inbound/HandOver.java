package org.textspool.inbound;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.textspool.spool.IncomingFolder;
import org.textspool.store.Database;
import org.textspool.store.OwedFiles;

/**
 * Puts the files of replies into {@code incoming/}, and those of automatic answers into the queue.
 *
 * <p>Guarantee: each appears exactly once, whoever is killed and however many do this at once. The
 * application deletes its files, so the folder cannot say what has been there. Instead a synced
 * write names one synced draft as the file's own, and that draft can be renamed only once.
 */
public record HandOver(Database database, IncomingFolder folder) {
  private static final int AT_ONCE = 100;

  /** Does nothing for a file that is not owed any more. */
  public void of(String id) throws IOException {
    Optional<OwedFiles.Owed> owed = database.read(tx -> new OwedFiles(tx).find(id));
    String content = owed.map(OwedFiles.Owed::content).orElse(null);
    if (content != null) {
      String offered = folder.draft(id, content);
      owed =
          database.write(
              Database.Durability.SYNCED,
              tx -> {
                new OwedFiles(tx).offerDraft(id, offered);
                return new OwedFiles(tx).find(id);
              });
    }
    String draft = owed.map(OwedFiles.Owed::draft).orElse(null);
    if (draft != null) {
      folder.publish(draft);
      database.change(Database.Durability.LAZY, tx -> new OwedFiles(tx).handedOver(id));
    }
  }

  /** Finishes all that is owed, and deletes the drafts that were not chosen. */
  public void ofAll() throws IOException {
    List<String> some;
    do {
      some = database.read(tx -> new OwedFiles(tx).oldest(AT_ONCE));
      for (String id : some) {
        of(id);
      }
    } while (some.size() == AT_ONCE);
    for (String draft : folder.drafts()) {
      if (database.read(tx -> new OwedFiles(tx).find(IncomingFolder.idOf(draft))).isEmpty()) {
        folder.discard(draft);
      }
    }
  }
}
