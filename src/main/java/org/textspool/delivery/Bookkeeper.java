package org.textspool.delivery;

import java.io.IOException;
import java.nio.file.FileSystemException;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageReader;
import org.textspool.message.Message;
import org.textspool.spool.Claim;
import org.textspool.spool.Event;
import org.textspool.spool.Fingerprint;
import org.textspool.spool.HistoryLine;
import org.textspool.spool.Inbox;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.Note;
import org.textspool.spool.Shelf;
import org.textspool.spool.Stamp;
import org.textspool.spool.Stores;

/**
 * Moves a claimed file to where its outcome says, and keeps journal and history in step with it.
 */
record Bookkeeper(Stores stores, Screening screening, Time time) {
  void log(HistoryLine line, @Nullable Message message, @Nullable String gateway)
      throws IOException {
    String sender = null;
    if (message != null) {
      Route route = screening.routes().named(gateway);
      sender = route == null ? message.from() : route.gateway().sender(message).orElse(null);
    }
    stores.history().append(line.about(message, sender));
  }

  /** The event is {@code FAILED} or {@code HELD}. */
  void shelve(Claim claim, Event event, Note note) throws IOException {
    Shelf shelf = event == Event.HELD ? stores.layout().held() : stores.layout().failed();
    stores.claims().shelve(claim, shelf, note);
    stores.journal().forget(claim.id());
  }

  /**
   * Returns a file to the queue, and answers whether it has its name again. The entry always moves
   * to a name before the file does, so the file is never seen without it.
   */
  boolean putBack(Claim claim, @Nullable JournalEntry entry) throws IOException {
    if (entry != null && !entry.name().equals(claim.name())) {
      stores.journal().record(entry.named(claim.name()));
    }
    if (tryOwnName(claim)) {
      return true;
    }
    if (entry != null) {
      stores.journal().record(entry.named(claim.name().aliasFor(claim.id())));
    }
    stores.claims().putBackAsAlias(claim);
    return false;
  }

  /**
   * Deletes a sent file, and answers false if it went back to the queue instead: a producer that
   * still had it open has written something that the gateway has not seen.
   */
  boolean deleteSent(Claim claim, Fingerprint sent) throws IOException {
    Stamp stamp = Stamp.of(claim.path()).orElse(sent.stamp());
    boolean unchanged =
        stamp.equals(sent.stamp())
            || Fingerprint.sha256(Inbox.read(claim.path(), MessageReader.MAX_BYTES))
                .equals(sent.sha256());
    if (unchanged) {
      stores.claims().delete(claim);
    } else {
      putBack(claim, null);
    }
    stores.journal().forget(claim.id());
    return unchanged;
  }

  private boolean tryOwnName(Claim claim) throws IOException {
    try {
      return stores.claims().putBack(claim);
    } catch (FileSystemException e) {
      if (stores.claims().isBackAlready(claim)) {
        throw e;
      }
      // No hard links on this file system, or none to this file.
      return false;
    }
  }
}
