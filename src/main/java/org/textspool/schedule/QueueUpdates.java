package org.textspool.schedule;

import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.textspool.message.FileName;
import org.textspool.spool.FileVersion;

/** Applies what the scanner has found and what workers hand back, which may cross on their way. */
final class QueueUpdates {
  private final ActiveQueue active;
  private final LookAhead lookAhead;
  private final LimitFilter limits;
  private final Map<FileName, QueueEntry> foundWhileLeased = new HashMap<>();
  private final Set<FileName> changed = new LinkedHashSet<>();

  QueueUpdates(ActiveQueue active, LookAhead lookAhead, LimitFilter limits) {
    this.limits = limits;
    this.active = active;
    this.lookAhead = lookAhead;
  }

  void apply(Findings findings, Instant now) {
    for (QueueEntry entry : findings.gone()) {
      if (entry.equals(active.find(entry.name())) && !active.isLeased(entry.name())) {
        active.remove(entry.name());
      }
    }
    for (QueueEntry entry : lookAhead.admissible(findings.found())) {
      QueueEntry known = active.find(entry.name());
      // What a worker has handed back meanwhile is newer than what the scanner saw.
      if (known != null
          && known.describes(entry.version())
          && !findings.retried().contains(entry.name())) {
        continue;
      }
      if (active.isLeased(entry.name())) {
        foundWhileLeased.put(entry.name(), entry);
      } else {
        limits.admit(entry, now);
      }
    }
  }

  void apply(QueueEntry leased, Disposition disposition, Instant now) {
    active.remove(leased.name());
    if (disposition instanceof Disposition.Retry retry) {
      active.put(leased.after(retry), now);
    } else if (disposition instanceof Disposition.NotBefore later) {
      active.put(leased.notBefore(later.dueAt()), now);
    } else if (disposition instanceof Disposition.Changed) {
      active.put(leased.unsettled(), now);
      changed.add(leased.name());
    }
    QueueEntry found = foundWhileLeased.remove(leased.name());
    if (found != null) {
      active.put(found, now);
    }
  }

  void withdraw(FileName name, FileVersion version) {
    QueueEntry known = active.find(name);
    if (known != null && known.describes(version) && !active.isLeased(name)) {
      active.remove(name);
    } else {
      changed.add(name);
    }
  }

  boolean hasChanged() {
    return !changed.isEmpty();
  }

  List<FileName> takeChanged() {
    List<FileName> names = List.copyOf(changed);
    changed.clear();
    return names;
  }
}
