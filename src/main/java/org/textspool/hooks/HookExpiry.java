package org.textspool.hooks;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.HookStatus;
import org.textspool.store.Database;
import org.textspool.store.HookBacklog;
import org.textspool.store.HookTable;

/**
 * Deletes the events that a hook has not taken in time, so that one which nobody serves cannot fill
 * the disk.
 */
public record HookExpiry(Database database, HistoryPolicy history, Consumer<String> announce) {
  private static final Duration SHORTEST = Duration.ofDays(30);

  /** Deletes whole days, in short transactions. */
  public void apply(Instant now) throws IOException {
    Duration keep = history.keep();
    if (keep == null) {
      return;
    }
    Duration limit = keep.compareTo(SHORTEST) > 0 ? keep : SHORTEST;
    Instant before = now.minus(limit).truncatedTo(ChronoUnit.DAYS);
    for (HookStatus hook : database.read(tx -> new HookTable(tx).statuses(now))) {
      if (now.minusSeconds(hook.oldestSeconds()).isBefore(before)) {
        for (LocalDate day : expire(hook.name(), before)) {
          announce.accept(
              "hook %s has not taken the events of %s in over %d days, so they are deleted"
                  .formatted(hook.name(), day, limit.toDays()));
        }
      }
    }
  }

  private Set<LocalDate> expire(String hook, Instant before) throws IOException {
    Set<LocalDate> all = new TreeSet<>();
    Set<LocalDate> days;
    do {
      days =
          database.write(Database.Durability.LAZY, tx -> new HookBacklog(tx, hook).expire(before));
      all.addAll(days);
    } while (!days.isEmpty());
    return all;
  }
}
