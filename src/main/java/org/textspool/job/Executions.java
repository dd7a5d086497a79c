package org.textspool.job;

import static java.util.Objects.requireNonNullElse;

import jakarta.batch.operations.JobOperator;
import jakarta.batch.operations.NoSuchJobException;
import jakarta.batch.runtime.BatchStatus;
import jakarta.batch.runtime.JobExecution;
import jakarta.batch.runtime.JobInstance;
import jakarta.batch.runtime.Metric;
import jakarta.batch.runtime.StepExecution;
import java.util.Comparator;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.TreeMap;
import org.textspool.util.JsonText;

/** The job's executions, through the standard {@link JobOperator} of any runtime. */
public record Executions(JobOperator operator) {
  public static final String JOB = "textspool";

  /** The parameter that names the queue's holder for whom the command line started an execution. */
  public static final String HOLDER = "holder";

  public static final String KILLED =
      "its process ended without a word; a run or a restart recovers";

  /** The settings among an execution's parameters, without what runtimes add. */
  public Map<String, String> settingsOf(long id) {
    Map<String, String> settings = new HashMap<>();
    Properties parameters = requireNonNullElse(operator.getParameters(id), new Properties());
    for (String name : parameters.stringPropertyNames()) {
      if (!name.equals(HOLDER) && !name.startsWith("jberet.") && !name.startsWith("com.ibm.")) {
        settings.put(name, parameters.getProperty(name));
      }
    }
    // An execution from before the upgrade may have this setting, which is no more.
    settings.remove("look-ahead");
    return settings;
  }

  public Execution show(long id) {
    JobExecution execution = operator.getJobExecution(id);
    Report report =
        execution.getBatchStatus() == BatchStatus.FAILED ? Report.failure(KILLED) : Report.EMPTY;
    Map<String, Long> metrics = new TreeMap<>();
    for (Metric.MetricType type : Metric.MetricType.values()) {
      metrics.put(type.name(), 0L);
    }
    for (StepExecution step : operator.getStepExecutions(id)) {
      if (step.getPersistentUserData() instanceof String stored) {
        report = JsonText.parse(stored).map(Report::from).orElse(report);
      }
      for (Metric metric : step.getMetrics()) {
        metrics.put(metric.getType().name(), metric.getValue());
      }
    }
    return new Execution(
        id,
        operator.getJobInstance(id).getInstanceId(),
        execution.getBatchStatus(),
        execution.getExitStatus(),
        Optional.ofNullable(execution.getCreateTime()).map(Date::toInstant).orElse(null),
        Optional.ofNullable(execution.getEndTime()).map(Date::toInstant).orElse(null),
        report,
        metrics,
        null);
  }

  /** What the database knows the execution by. */
  public String keyOf(long id) {
    return Execution.keyOf(id, operator.getJobExecution(id).getCreateTime().toInstant());
  }

  /** Newest first. */
  public List<Execution> newest(int count) {
    return instances(count).stream()
        .flatMap(instance -> operator.getJobExecutions(instance).stream())
        .map(JobExecution::getExecutionId)
        .sorted(Comparator.reverseOrder())
        .limit(count)
        .map(this::show)
        .toList();
  }

  /** The newest execution that failed or was stopped, and has not been restarted. */
  public OptionalLong newestRestartable() {
    return instances(1000).stream()
        .flatMap(
            instance ->
                operator.getJobExecutions(instance).stream()
                    .max(Comparator.comparing(JobExecution::getExecutionId))
                    .stream())
        .filter(
            last ->
                last.getBatchStatus() == BatchStatus.FAILED
                    || last.getBatchStatus() == BatchStatus.STOPPED)
        .mapToLong(JobExecution::getExecutionId)
        .max();
  }

  public Optional<String> whyNotRestartable(long id) {
    BatchStatus status = operator.getJobExecution(id).getBatchStatus();
    if (status != BatchStatus.FAILED && status != BatchStatus.STOPPED) {
      return Optional.of(
          "execution %d is %s, and only a failed or stopped one can be restarted"
              .formatted(id, status));
    }
    return operator.getJobExecutions(operator.getJobInstance(id)).stream()
        .map(JobExecution::getExecutionId)
        .filter(other -> other > id)
        .max(Comparator.naturalOrder())
        .map(later -> "execution %d was restarted already, as %d".formatted(id, later));
  }

  public long start(Map<String, String> parameters) {
    return operator.start(JOB, properties(parameters));
  }

  /** Passes the earlier parameters again, which Open Liberty does not do by itself. */
  public long restart(long id, Map<String, String> changed) {
    Map<String, String> parameters = settingsOf(id);
    parameters.putAll(changed);
    return operator.restart(id, properties(parameters));
  }

  private List<JobInstance> instances(int count) {
    try {
      return operator.getJobInstances(JOB, 0, count);
    } catch (NoSuchJobException e) {
      return List.of();
    }
  }

  private static Properties properties(Map<String, String> values) {
    Properties properties = new Properties();
    properties.putAll(values);
    return properties;
  }
}
