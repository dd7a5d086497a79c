package org.textspool.store;

import java.io.IOException;
import java.util.List;
import org.textspool.events.Event;

/** What the database says of the files, for comparing the two. */
public record Inventory(Transaction tx) {
  /** Those whose move is owed by a node that no recovery would find. */
  public List<MessageRow> orphans() throws IOException {
    return tx.query(
        "SELECT * FROM message WHERE node IS NOT NULL AND node NOT IN (SELECT token FROM node)",
        MessageColumns::read);
  }

  /** Whether a message with this id has been sent, and its file deleted. */
  public boolean isOver(String id) throws IOException {
    return !tx.exists("SELECT 1 FROM message WHERE id = ?", id)
        && tx.exists("SELECT 1 FROM event WHERE message = ? AND kind = ?", id, Event.SENT.label());
  }
}
