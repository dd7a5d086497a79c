package org.textspool.spool;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;
import org.textspool.events.Event;
import org.textspool.events.HistoryLine;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;

/** What is written down of messages that a key or a limit keeps from being sent. */
public record KeptBackFiles(Spool spool) {
  /**
   * Records a duplicate and deletes it. A file that came back under the first copy's own id is
   * given a new one, so that no id is both sent and a duplicate.
   */
  public void remove(ClaimedFile file, long execution, String reason, String firstId)
      throws IOException {
    String id = file.id().equals(firstId) ? UUID.randomUUID().toString() : file.id();
    spool.log(
        file,
        new HistoryLine(Event.DUPLICATE, spool.now(), id, file.claim().name())
            .in(execution)
            .because(reason));
    spool.delete(file);
  }

  /**
   * Journals a waiting file as deferred, without claiming it, so that {@code list} and {@code
   * status} can tell why it waits. No worker of this process may begin an attempt meanwhile.
   *
   * @param anew whether an entry that says the same but for the time is to be replaced
   * @return false if the file has gone or changed
   */
  public boolean note(
      FileName name, FileVersion version, String reason, Instant until, boolean anew)
      throws IOException {
    Path path = name.in(spool.layout().root());
    if (FileVersion.of(path).filter(version::equals).isEmpty()) {
      return false;
    }
    JournalEntry past = spool.entryOf(name, version).orElse(null);
    if (past == null) {
      String id = name.embeddedId().orElseGet(() -> UUID.randomUUID().toString());
      // An id that is in use belongs to an attempt that another node has just begun.
      if (spool.journal().find(id).isPresent()) {
        return true;
      }
      try {
        Fingerprint content =
            Fingerprint.of(version, QueueFolder.read(path, MessageReader.MAX_BYTES));
        past =
            new JournalEntry(
                id, name, content, Attempts.NONE, Attempt.retried(spool.now()), null, null);
      } catch (NoSuchFileException e) {
        return false;
      }
    }
    Instant backOff = past.notBefore();
    boolean noted = past.last().reason().equals(reason) && (!anew || until.equals(past.dueAt()));
    if (!noted && (backOff == null || !backOff.isAfter(spool.now()))) {
      spool.journal().recordUnlessOvertaken(past.keptBack(reason, spool.now(), until));
    }
    return true;
  }
}
