package org.textspool.delivery;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Under {@code ordered}: each recipient's messages in queue order, with one on its way at most. */
final class RecipientOrder {
  private final Map<String, NavigableSet<Candidate>> lines = new HashMap<>();
  private final Set<String> beingServed = new HashSet<>();
  private final boolean enabled;

  RecipientOrder(boolean enabled) {
    this.enabled = enabled;
  }

  void join(Candidate candidate) {
    if (enabled && candidate.recipient != null && !candidate.scheduled) {
      lines
          .computeIfAbsent(candidate.recipient, r -> new TreeSet<>(Candidate.OLDEST_FIRST))
          .add(candidate);
    }
  }

  void leave(Candidate candidate) {
    NavigableSet<Candidate> line = lines.get(candidate.recipient);
    if (line != null && line.remove(candidate) && line.isEmpty()) {
      lines.remove(candidate.recipient);
    }
  }

  void startServing(Candidate candidate) {
    if (enabled && candidate.recipient != null) {
      beingServed.add(candidate.recipient);
    }
  }

  void stopServing(Candidate candidate) {
    beingServed.remove(candidate.recipient);
  }

  boolean allows(Candidate candidate) {
    return !enabled || candidate.recipient == null || candidate.equals(nextFor(candidate));
  }

  /** The message that may go next to this one's recipient, if any may. */
  @Nullable Candidate nextFor(Candidate candidate) {
    NavigableSet<Candidate> line = lines.get(candidate.recipient);
    return line == null || beingServed.contains(candidate.recipient) ? null : line.first();
  }
}
