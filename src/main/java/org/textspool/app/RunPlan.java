package org.textspool.app;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.textspool.events.HistoryPolicy;
import org.textspool.job.RunSettings;
import org.textspool.policy.Planner;
import org.textspool.policy.Validator;
import org.textspool.schedule.ScheduleSettings;
import org.textspool.spool.SentFolder;

/**
 * Everything that the settings decide about sending.
 *
 * @param sent null if sent files are deleted
 * @param patience how long to wait for a database that is away or full
 * @param retention null if it is off
 */
public record RunPlan(
    RunSettings run,
    ScheduleSettings schedule,
    Planner planner,
    HistoryPolicy history,
    @Nullable SentFolder sent,
    Duration patience,
    @Nullable Retention retention) {
  public Validator validator() {
    return planner.validator();
  }
}
