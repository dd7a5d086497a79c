package org.textspool.events;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.textspool.util.Disk;

/** Deletes the daily files that are past their time, but waits for a hook that has not had them. */
record Pruning(Path state, Instant now, Consumer<String> announce) {
  /** So that a hook which nobody serves any more cannot fill the disk. */
  private static final Duration LONGEST_FOR_HOOKS = Duration.ofDays(30);

  /** A node whose clock is behind may still be writing yesterday's file. */
  private static final Duration CLOCK_ALLOWANCE = Duration.ofHours(1);

  void apply(HistoryPolicy policy) throws IOException {
    Duration keep = policy.keep();
    if (keep != null && !policy.isOff()) {
      prune(EventLog.HISTORY, keep);
    }
    prune(EventLog.HOOKS_ONLY, CLOCK_ALLOWANCE);
  }

  private void prune(String folder, Duration keep) throws IOException {
    for (Path file : Disk.list(state.resolve(folder))) {
      if (!isOlder(file, keep)) {
        continue;
      }
      List<HookFolder> owed = new ArrayList<>();
      for (HookFolder hook : HookFolder.allIn(state)) {
        if (hook.isOwed(file)) {
          owed.add(hook);
        }
      }
      if (owed.isEmpty() || isOlder(file, LONGEST_FOR_HOOKS)) {
        for (HookFolder hook : owed) {
          LocalDate day = DailyFiles.dayOf(file).orElseThrow();
          hook.noteLost(day);
          announce.accept(
              "hook %s has not taken the events of %s in over %d days, so they are deleted"
                  .formatted(hook.name(), day, LONGEST_FOR_HOOKS.toDays()));
        }
        Files.deleteIfExists(file);
      }
    }
  }

  private boolean isOlder(Path file, Duration age) {
    return DailyFiles.dayOf(file)
        .filter(LocalDate.ofInstant(now.minus(age), ZoneOffset.UTC)::isAfter)
        .isPresent();
  }
}
