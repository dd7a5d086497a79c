package org.textspool.spool;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.textspool.message.FileName;

/** A journal's entries in memory, by id and by waiting file. */
public final class JournalIndex {
  private record Place(FileName name, FileVersion version) {
    static Place of(JournalEntry entry) {
      return new Place(entry.name(), entry.content().version());
    }
  }

  private final Map<String, JournalEntry> byId = new HashMap<>();
  private final Map<Place, JournalEntry> byPlace = new HashMap<>();

  public synchronized void put(JournalEntry entry) {
    remove(entry.id());
    byId.put(entry.id(), entry);
    if (entry.isWaiting()) {
      byPlace.put(Place.of(entry), entry);
    }
  }

  public synchronized void remove(String id) {
    JournalEntry old = byId.remove(id);
    if (old != null && old.isWaiting()) {
      byPlace.remove(Place.of(old), old);
    }
  }

  public synchronized Optional<JournalEntry> find(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  public synchronized Optional<JournalEntry> waiting(FileName name, FileVersion version) {
    return byPlace.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(byPlace.get(new Place(name, version)));
  }

  public synchronized List<JournalEntry> entries() {
    return List.copyOf(byId.values());
  }

  synchronized int size() {
    return byId.size();
  }
}
