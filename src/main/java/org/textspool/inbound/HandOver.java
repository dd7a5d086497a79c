package org.textspool.inbound;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.textspool.spool.IncomingFolder;
import org.textspool.store.Database;
import org.textspool.store.ReplyTable;

/**
 * Puts the files that replies are owed into {@code incoming/}.
 *
 * <p>Guarantee: each appears exactly once, whoever is killed and however many do this at once. The
 * application deletes its files, so the folder cannot say what has been there. Instead a synced
 * write names one synced draft as the reply's own, and that draft can be renamed only once.
 */
public record HandOver(Database database, IncomingFolder folder) {
  private static final int AT_ONCE = 100;

  /** Does nothing for a reply whose file is not owed any more. */
  public void of(String id) throws IOException {
    Optional<ReplyTable.Owed> owed = database.read(tx -> new ReplyTable(tx).owed(id));
    String content = owed.map(ReplyTable.Owed::content).orElse(null);
    if (content != null) {
      String offered = folder.draft(id, content);
      owed =
          database.write(
              Database.Durability.SYNCED,
              tx -> {
                new ReplyTable(tx).offerDraft(id, offered);
                return new ReplyTable(tx).owed(id);
              });
    }
    String draft = owed.map(ReplyTable.Owed::draft).orElse(null);
    if (draft != null) {
      folder.publish(draft);
      database.change(Database.Durability.LAZY, tx -> new ReplyTable(tx).handedOver(id));
    }
  }

  /** Finishes all that is owed, and deletes the drafts that no reply has taken. */
  public void ofAll() throws IOException {
    List<ReplyTable.Owed> some;
    do {
      some = database.read(tx -> new ReplyTable(tx).owed(AT_ONCE));
      for (ReplyTable.Owed owed : some) {
        of(owed.id());
      }
    } while (some.size() == AT_ONCE);
    for (String draft : folder.drafts()) {
      if (database.read(tx -> new ReplyTable(tx).owed(IncomingFolder.idOf(draft))).isEmpty()) {
        folder.discard(draft);
      }
    }
  }
}
