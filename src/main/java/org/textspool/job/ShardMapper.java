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
 * Splits the queue's files by recipient into a shard for each worker, and makes each a partition.
 */
@Named("textspoolMapper")
@Dependent
public class ShardMapper implements PartitionMapper {
  @Inject JobContext job;
  @Inject Runs runs;

  @Override
  public PartitionPlan mapPartitions() {
    Run run = runs.of(job.getExecutionId());
    int shards = run.workers();
    run.splitInto(shards);
    // File names stay out of the plan: runtimes store it, and evaluate expressions in it.
    Properties[] partitions = new Properties[shards];
    for (int shard = 0; shard < shards; shard++) {
      partitions[shard] = new Properties();
      partitions[shard].setProperty("execution", String.valueOf(job.getExecutionId()));
      partitions[shard].setProperty("shard", String.valueOf(shard));
    }
    PartitionPlan plan = new PartitionPlanImpl();
    plan.setPartitions(shards);
    plan.setThreads(shards);
    plan.setPartitionProperties(partitions);
    // Otherwise a restart would run only the partitions that had not finished.
    plan.setPartitionsOverride(true);
    return plan;
  }
}
