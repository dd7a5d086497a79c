package org.textspool.delivery;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.textspool.delivery.Candidate.Place;
import org.textspool.message.FileName;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.RetryRequests;
import org.textspool.spool.Stores;

/** Takes over the journal entries that {@code retry} posted from outside. */
record Adoption(Stores stores, Board board) {
  /** Returns the files whose place in line has changed. */
  List<FileName> adoptPending() throws IOException {
    RetryRequests amendments = new RetryRequests(stores.layout());
    List<FileName> changed = new ArrayList<>();
    for (JournalEntry entry : amendments.pending()) {
      if (adopt(entry)) {
        amendments.remove(entry);
        changed.add(entry.name());
      }
    }
    return changed;
  }

  /** Under the board's lock, so that no worker can start on the message in between. */
  private boolean adopt(JournalEntry entry) throws IOException {
    board.lock.lock();
    try {
      JournalEntry current = stores.journal().find(entry.id()).orElse(null);
      Candidate known = board.backlog.find(entry.name());
      boolean taken = known != null && known.place == Place.TAKEN;
      if (taken && current != null) {
        return false;
      }
      boolean overtaken =
          current != null
              && (!current.isWaiting()
                  || current.attempts().requests() > entry.attempts().requests());
      if (!overtaken) {
        stores.journal().record(entry);
        if (known != null && !taken) {
          board.backlog.drop(known);
        }
      }
      return true;
    } finally {
      board.lock.unlock();
    }
  }
}
