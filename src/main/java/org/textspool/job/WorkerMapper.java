package org.textspool.job;

import jakarta.batch.api.partition.PartitionMapper;
import jakarta.batch.api.partition.PartitionPlan;
import jakarta.batch.api.partition.PartitionPlanImpl;
import jakarta.batch.runtime.context.JobContext;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.Properties;

/**
 * One partition for each worker. Files are not dealt out in advance: all partitions draw on one
 * index, so none idles while another has a backlog, and an urgent message can overtake them all.
 */
@Named("textspoolMapper")
@Dependent
public class WorkerMapper implements PartitionMapper {
  @Inject JobContext job;
  @Inject Drains drains;

  @Override
  public PartitionPlan mapPartitions() {
    int workers = drains.of(job.getExecutionId()).policy().workers();
    Properties[] partitions = new Properties[workers];
    for (int i = 0; i < workers; i++) {
      partitions[i] = new Properties();
      partitions[i].setProperty("execution", String.valueOf(job.getExecutionId()));
      partitions[i].setProperty("worker", String.valueOf(i + 1));
    }
    PartitionPlan plan = new PartitionPlanImpl();
    plan.setPartitions(workers);
    plan.setThreads(workers);
    plan.setPartitionProperties(partitions);
    // Otherwise a restart would run only the partitions that had not finished.
    plan.setPartitionsOverride(true);
    return plan;
  }
}
