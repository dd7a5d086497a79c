package org.textspool.delivery;

import java.io.IOException;
import java.nio.file.FileSystemException;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.HistoryLine;
import org.textspool.format.MessageReader;
import org.textspool.message.Message;
import org.textspool.spool.Claim;
import org.textspool.spool.DeadLetterFolder;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Fingerprint;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.ReasonFile;
import org.textspool.spool.Stores;
import org.textspool.util.Sha256;
import org.textspool.util.Time;

/**
 * Moves a claimed file to where its outcome says, and keeps journal and history in step with it.
 */
record Bookkeeper(Stores stores, Validator screening, Time time) {
  void log(HistoryLine line, @Nullable Message message, @Nullable String gateway)
      throws IOException {
    String sender = null;
    if (message != null) {
      Gateway route = screening.routes().named(gateway);
      sender = route == null ? message.from() : route.gateway().sender(message).orElse(null);
    }
    stores.history().append(line.about(message, sender));
  }

  /** The event is {@code FAILED} or {@code HELD}. */
  void shelve(Claim claim, Event event, ReasonFile note) throws IOException {
    DeadLetterFolder shelf =
        event == Event.HELD ? stores.layout().held() : stores.layout().failed();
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
    FileVersion version = FileVersion.of(claim.path()).orElse(sent.version());
    boolean unchanged =
        version.equals(sent.version())
            || Sha256.hex(QueueFolder.read(claim.path(), MessageReader.MAX_BYTES))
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
