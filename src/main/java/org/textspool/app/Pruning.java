package org.textspool.app;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.textspool.hooks.HookExpiry;
import org.textspool.store.Alerts;
import org.textspool.store.Allowances;
import org.textspool.store.Campaigns;
import org.textspool.store.Database;
import org.textspool.store.Events;
import org.textspool.store.HookTable;
import org.textspool.store.Messages;
import org.textspool.store.Receipts;
import org.textspool.store.SentTo;
import org.textspool.store.SpentKeys;

/** Deletes what has had its time, in writes that are short enough not to hold up sending. */
final class Pruning {
  private static final Duration BETWEEN_ROUNDS = Duration.ofHours(1);
  private static final int MOST_WRITES_IN_A_STEP = 20;

  private final Database database;
  private final RunPlan plan;
  private final Clock clock;
  private final Consumer<String> announce;
  private Instant nextRound = Instant.MIN;
  private boolean rowsLeft;

  Pruning(Database database, RunPlan plan, Clock clock, Consumer<String> announce) {
    this.announce = announce;
    this.database = database;
    this.plan = plan;
    this.clock = clock;
  }

  /** To be called about once a second, by one thread. */
  void step() throws IOException {
    Instant now = clock.instant();
    if (!now.isBefore(nextRound)) {
      nextRound = now.plus(BETWEEN_ROUNDS);
      rowsLeft = true;
      database.change(
          Database.Durability.LAZY,
          tx -> {
            new SpentKeys(tx).prune(now);
            new Allowances(tx).prune(now);
            new Alerts(tx).prune(now);
            new Messages(tx).pruneWithdrawn(now, plan.planner().guard().limits().dedupFor());
          });
      if (!database.read(tx -> new HookTable(tx).names()).isEmpty()) {
        new HookExpiry(database, plan.history(), announce).apply(now);
      }
    }
    if (plan.retention() != null) {
      plan.retention().step(announce);
    }
    if (plan.sent() != null) {
      plan.sent().sweep(now);
    }
    for (int writes = 0; rowsLeft && writes < MOST_WRITES_IN_A_STEP; writes++) {
      rowsLeft =
          database.write(
              Database.Durability.LAZY,
              tx ->
                  new Events(tx, plan.history()).prune(now)
                      || new Receipts(tx, plan.history()).prune(now)
                      || new SentTo(tx).prune(now)
                      || new Campaigns(tx).prune(now));
    }
  }
}
