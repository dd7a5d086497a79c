package org.textspool.spool;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;

/** Entries in memory, in front of those of another view. */
public final class JournalSnapshot implements JournalView {
  private record Place(FileName name, FileVersion version) {}

  private final Map<String, JournalEntry> byId = new HashMap<>();
  private final Map<Place, JournalEntry> byPlace = new HashMap<>();
  private final @Nullable JournalView behind;

  public JournalSnapshot(List<JournalEntry> entries, @Nullable JournalView behind) {
    this.behind = behind;
    for (JournalEntry entry : entries) {
      byId.put(entry.id(), entry);
      if (entry.isWaiting()) {
        byPlace.put(new Place(entry.name(), entry.content().version()), entry);
      }
    }
  }

  @Override
  public Optional<JournalEntry> find(String id) throws IOException {
    JournalEntry entry = byId.get(id);
    return entry != null || behind == null ? Optional.ofNullable(entry) : behind.find(id);
  }

  @Override
  public Optional<JournalEntry> waiting(FileName name, FileVersion version) throws IOException {
    JournalEntry entry = byPlace.get(new Place(name, version));
    return entry != null || behind == null
        ? Optional.ofNullable(entry)
        : behind.waiting(name, version);
  }

  @Override
  public void close() throws IOException {
    if (behind != null) {
      behind.close();
    }
  }
}
