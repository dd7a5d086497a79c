package org.textspool.schedule;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;

/** Under {@code ordered}: each recipient's messages in queue order, with one on its way at most. */
final class RecipientOrder {
  private final Map<String, NavigableSet<QueueEntry>> lines = new HashMap<>();
  private final Set<String> busy = new HashSet<>();
  private final boolean enabled;

  RecipientOrder(boolean enabled) {
    this.enabled = enabled;
  }

  void join(QueueEntry entry) {
    if (appliesTo(entry)) {
      lines
          .computeIfAbsent(
              entry.traits().recipient(), key -> new TreeSet<>(QueueEntry.OLDEST_FIRST))
          .add(entry);
    }
  }

  void leave(QueueEntry entry) {
    NavigableSet<QueueEntry> line = appliesTo(entry) ? lines.get(entry.traits().recipient()) : null;
    if (line != null && line.remove(entry) && line.isEmpty()) {
      lines.remove(entry.traits().recipient());
    }
  }

  void setBusy(QueueEntry entry, boolean onItsWay) {
    if (appliesTo(entry) && onItsWay) {
      busy.add(entry.traits().recipient());
    } else if (appliesTo(entry)) {
      busy.remove(entry.traits().recipient());
    }
  }

  boolean allows(QueueEntry entry) {
    return !appliesTo(entry) || entry.name().equals(nextTo(entry));
  }

  /** The message that may go next to this one's recipient, if any may. */
  @Nullable FileName nextTo(QueueEntry entry) {
    NavigableSet<QueueEntry> line = appliesTo(entry) ? lines.get(entry.traits().recipient()) : null;
    return line == null || busy.contains(entry.traits().recipient()) ? null : line.first().name();
  }

  private boolean appliesTo(QueueEntry entry) {
    return enabled && entry.profile() != null;
  }
}
