package org.textspool.app;

import org.textspool.job.RunSettings;
import org.textspool.policy.Validator;
import org.textspool.schedule.ScheduleSettings;

/** Everything that the settings decide about sending. */
public record RunPlan(RunSettings run, ScheduleSettings schedule, Validator validator) {}
