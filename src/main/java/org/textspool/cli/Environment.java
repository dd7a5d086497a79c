package org.textspool.cli;

import jakarta.batch.operations.BatchRuntimeException;
import jakarta.transaction.TransactionManager;
import java.util.Properties;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicReference;
import org.jberet.repository.JobRepository;
import org.jberet.se.SEArtifactFactory;
import org.jberet.spi.ArtifactFactory;
import org.jberet.spi.BatchEnvironment;
import org.jberet.spi.JobTask;
import org.jberet.spi.JobXmlResolver;
import org.jberet.tools.MetaInfBatchJobsJobXmlResolver;
import org.jberet.tx.LocalTransactionManager;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Threads;

/** JBeret's surroundings. Its stock ones take the job repository from a file on the class path. */
final class Environment implements BatchEnvironment {
  private final JobRepository repository;

  /** One party for each running task, and one for whoever waits for them all. */
  private final Phaser tasks = new Phaser(1);

  private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

  Environment(JobRepository repository) {
    this.repository = repository;
  }

  /** Waits until the execution has ended, also if it could not store its end. */
  void awaitIdle() {
    tasks.arriveAndAwaitAdvance();
    RuntimeException thrown = failure.getAndSet(null);
    if (thrown != null) {
      throw thrown;
    }
  }

  @Override
  public void submitTask(JobTask task) {
    tasks.register();
    Runnable tracked =
        () -> {
          try {
            task.run();
          } catch (BatchRuntimeException e) {
            failure.set(e);
          } finally {
            tasks.arriveAndDeregister();
          }
        };
    Threads.named("batch").newThread(tracked).start();
  }

  @Override
  public ClassLoader getClassLoader() {
    return Environment.class.getClassLoader();
  }

  @Override
  public ArtifactFactory getArtifactFactory() {
    return new SEArtifactFactory();
  }

  @Override
  public TransactionManager getTransactionManager() {
    return LocalTransactionManager.getInstance();
  }

  @Override
  public JobRepository getJobRepository() {
    return repository;
  }

  @Override
  public JobXmlResolver getJobXmlResolver() {
    return new MetaInfBatchJobsJobXmlResolver();
  }

  @Override
  public Properties getBatchConfigurationProperties() {
    return new Properties();
  }

  @Override
  public @Nullable String getApplicationName() {
    return null;
  }
}
