package org.textspool.job;

import static java.util.Objects.requireNonNullElse;

import jakarta.batch.runtime.BatchStatus;
import jakarta.json.stream.JsonGenerator;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.textspool.util.JsonText;

/**
 * One execution of the job, as both the command line and the REST API show it.
 *
 * @param metrics the step's, by {@code MetricType} name
 * @param countsAsOf set where the counts are the last known ones, and not those of its end
 */
public record Execution(
    long id,
    long instance,
    BatchStatus status,
    @Nullable String exitStatus,
    @Nullable Instant started,
    @Nullable Instant ended,
    Report report,
    Map<String, Long> metrics,
    @Nullable Instant countsAsOf) {

  /** Stands for a watcher's run in which no message came. */
  public static final Execution NONE =
      new Execution(0, 0, BatchStatus.COMPLETED, null, null, null, Report.EMPTY, Map.of(), null);

  public boolean isRunning() {
    return status == BatchStatus.STARTING
        || status == BatchStatus.STARTED
        || status == BatchStatus.STOPPING;
  }

  public Execution with(BatchStatus other, Report otherReport) {
    String exit = other == status ? exitStatus : other.name();
    return new Execution(
        id, instance, other, exit, started, ended, otherReport, metrics, countsAsOf);
  }

  /** Ids alone are not enough, since each server and the command line count by themselves. */
  public String key() {
    return keyOf(id, requireNonNullElse(started, Instant.EPOCH));
  }

  static String keyOf(long id, Instant created) {
    return created.getEpochSecond() + "-" + id;
  }

  public Execution withCounts(Counts last, @Nullable Instant asOf) {
    return new Execution(
        id,
        instance,
        status,
        exitStatus,
        started,
        ended,
        new Report(last, report.details(), report.notices(), report.problem()),
        metrics,
        asOf);
  }

  public Execution failed(String problem) {
    return with(
        BatchStatus.FAILED,
        new Report(report.counts(), report.details(), report.notices(), problem));
  }

  /** This and a later execution of the same run, as one. */
  public Execution then(Execution later, long stillDeferred) {
    Map<String, Long> sum = new TreeMap<>(metrics);
    later.metrics.forEach((name, count) -> sum.merge(name, count, Long::sum));
    return new Execution(
        later.id,
        later.instance,
        later.status,
        later.exitStatus,
        started,
        later.ended,
        report.then(later.report, stillDeferred),
        sum,
        null);
  }

  public static void writeAll(JsonGenerator json, List<Execution> executions) {
    json.writeStartArray("executions");
    for (Execution execution : executions) {
      execution.writeTo(json.writeStartObject());
      json.writeEnd();
    }
    json.writeEnd();
  }

  public void writeTo(JsonGenerator json) {
    json.write("execution", id).write("instance", instance).write("status", status.name());
    JsonText.optional(json, "exitStatus", exitStatus);
    JsonText.optional(json, "started", started);
    JsonText.optional(json, "ended", ended);
    JsonText.optional(json, "countsAsOf", countsAsOf);
    report.writeTo(json);
    json.writeStartObject("metrics");
    metrics.forEach(json::write);
    json.writeEnd();
  }
}
