package org.textspool.batch;

import jakarta.batch.runtime.BatchStatus;
import java.time.Instant;
import jakarta.json.stream.JsonGenerator;
import org.textspool.spool.JsonText;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.delivery.Report;
import java.util.TreeMap;

/**
 * One execution of the job, as both the command line and the REST API show it.
 *
 * @param metrics the step's, by {@code MetricType} name
 */
public record Execution(
    long id,
    long instance,
    BatchStatus status,
    @Nullable String exitStatus,
    @Nullable Instant started,
    @Nullable Instant ended,
    Report report,
    Map<String, Long> metrics) {

  public boolean isRunning() {
    return status == BatchStatus.STARTING || status == BatchStatus.STARTED || status == BatchStatus.STOPPING;
  }

  public Execution with(BatchStatus other, Report otherReport) {
    return new Execution(id, instance, other, exitStatus, started, ended, otherReport, metrics);
  }

  /** This and a later execution of the same run, as one. */
  public Execution then(Execution later, long stillDeferred) {
    Map<String, Long> sum = new TreeMap<>(metrics);
    later.metrics.forEach((name, count) -> sum.merge(name, count, Long::sum));
    return new Execution(
        later.id, later.instance, later.status, later.exitStatus, started, later.ended, report.then(later.report, stillDeferred), sum);
  }

  public void writeTo(JsonGenerator json) {
    json.write("execution", id).write("instance", instance).write("status", status.name());
    JsonText.optional(json, "exitStatus", exitStatus);
    JsonText.optional(json, "started", started);
    JsonText.optional(json, "ended", ended);
    report.writeTo(json);
    json.writeStartObject("metrics");
    metrics.forEach(json::write);
    json.writeEnd();
  }
}
