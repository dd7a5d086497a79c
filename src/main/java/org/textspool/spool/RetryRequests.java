package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.textspool.message.FileName;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * Journal entries written by someone who does not hold the lock, such as {@code retry} during a
 * run. The writer posts the entry before the file appears in the queue, and the owner takes over
 * all entries before it looks at any file, so a message never loses its id on the way.
 */
public record RetryRequests(QueueLayout layout) {
  void post(JournalEntry entry) throws IOException {
    Disk.replace(Files.createDirectories(folder()).resolve(entry.id()), entry.toJson());
  }

  /** Those that no owner has taken over yet. */
  public List<JournalEntry> pending() throws IOException {
    List<JournalEntry> entries = new ArrayList<>();
    if (Files.isDirectory(folder())) {
      for (Path file : Disk.list(folder())) {
        if (QueueFolder.isMessageName(FileName.of(file))) {
          JsonText.read(file).map(JournalEntry::from).ifPresent(entries::add);
        }
      }
    }
    return entries;
  }

  /** The journal as it will be once the owner has taken these over. */
  public JournalView appliedTo(QueueStore store) throws IOException {
    List<JournalEntry> posted = pending();
    JournalView journal = store.readJournal();
    List<JournalEntry> current = new ArrayList<>();
    for (JournalEntry entry : posted) {
      if (journal.find(entry.id()).filter(entry::isOvertakenBy).isEmpty()) {
        current.add(entry);
      }
    }
    return new JournalSnapshot(current, journal);
  }

  void remove(JournalEntry entry) throws IOException {
    Files.deleteIfExists(folder().resolve(entry.id()));
  }

  private Path folder() {
    return layout.state("amendments");
  }
}
