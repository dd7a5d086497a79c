package org.textspool.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.textspool.message.FileName;
import org.textspool.policy.KnownLimits;

/** Applies what is known of duplicates and limits to the active queue, from memory alone. */
final class LimitFilter {
  private final ActiveQueue active;
  private final KnownLimits known;

  /** The entries that wait for a limit, with the times at which they were due before. */
  private final Map<FileName, Postponed> postponed = new HashMap<>();

  private record Postponed(QueueEntry before, QueueEntry after) {}

  LimitFilter(ActiveQueue active, KnownLimits known) {
    this.active = active;
    this.known = known;
  }

  /** Answers false if it has taken the entry out of its ready queue. */
  boolean passes(QueueEntry entry, Instant now) {
    QueueEntry.Profile profile = entry.profile();
    if (profile == null || entry.hasExpired(now)) {
      return true;
    }
    if (isDuplicate(entry, now)) {
      active.put(QueueEntry.withoutRequest(entry.name(), entry.version()), now);
      return false;
    }
    KnownLimits.Wait wait =
        known.waitOf(profile.traits(), profile.priority(), profile.segments(), now);
    if (wait == null) {
      postponed.remove(entry.name());
      return true;
    }
    QueueEntry later = entry.keptBackUntil(wait.until());
    postponed.put(entry.name(), new Postponed(entry, later));
    active.postpone(later);
    return false;
  }

  /** For a new entry, so that what cannot go takes none of the look-ahead. */
  void admit(QueueEntry entry, Instant now) {
    active.put(entry, now);
    if (active.isReady(entry.name(), now)) {
      passes(entry, now);
    }
  }

  /** After a reply, which may have given a limit back what was spent, or ended a copy's wait. */
  void reconsider(Instant now) {
    if (known.takeReopened()) {
      List<Postponed> all = List.copyOf(postponed.values());
      postponed.clear();
      for (Postponed each : all) {
        if (isCurrent(each)) {
          active.postpone(each.after().notBefore(each.before().dueAt()));
        }
      }
    }
  }

  /** Finds the duplicates and the expired among those that are not near their turn. */
  void sweep(Instant now) {
    postponed.values().removeIf(each -> !isCurrent(each));
    if (known.knowsOfDuplicates() || !postponed.isEmpty()) {
      for (QueueEntry entry : active.waiting()) {
        if (entry.hasExpired(now) || isDuplicate(entry, now)) {
          active.put(QueueEntry.withoutRequest(entry.name(), entry.version()), now);
        }
      }
    }
  }

  /** Those that a limit may be keeping back. */
  List<QueueEntry> candidates() {
    return postponed.isEmpty() ? List.of() : active.waiting();
  }

  boolean isAnyPostponed() {
    return postponed.values().stream().anyMatch(this::isCurrent);
  }

  private boolean isCurrent(Postponed entry) {
    FileName name = entry.after().name();
    return entry.after().equals(active.find(name)) && !active.isLeased(name);
  }

  private boolean isDuplicate(QueueEntry entry, Instant now) {
    return known.takeDisplaced(entry.traits())
        || (!requireNonNull(entry.profile()).sendAt().isAfter(now)
            && known.isRepeat(entry.traits(), now));
  }
}
