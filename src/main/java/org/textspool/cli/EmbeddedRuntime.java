package org.textspool.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import jakarta.batch.operations.BatchRuntimeException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jberet.operations.JobOperatorImpl;
import org.jspecify.annotations.Nullable;
import org.textspool.app.RunLoop;
import org.textspool.app.Wiring;
import org.textspool.job.Execution;
import org.textspool.job.Executions;
import org.textspool.job.Runs;
import org.textspool.message.LockOwner;
import org.textspool.settings.Key;
import org.textspool.settings.Keys;
import org.textspool.settings.Sources;
import org.textspool.util.Disk;

/** Runs the job on JBeret SE, with the executions in the queue's own repository. */
final class EmbeddedRuntime implements RunLoop.JobRunner, Closeable {
  private final Wiring wiring;
  private final BooleanSupplier stopping;
  private final Map<String, String> given;
  private @Nullable JobStore jobs;
  private volatile @Nullable Executions current;

  /** The settings are those that were given as flags. */
  EmbeddedRuntime(Wiring wiring, Map<String, String> given, BooleanSupplier stopping) {
    this.wiring = wiring;
    this.stopping = stopping;
    this.given = given;
  }

  @Override
  public Execution execute(Runs.Host host, LockOwner owner, OptionalLong toRestart)
      throws IOException {
    JobStore open = jobs();
    open.prune();
    Environment environment = open.environment();
    Executions executions = new Executions(new JobOperatorImpl(environment));
    current = executions;
    Container.runs().hostIn(host);
    long id =
        toRestart.isPresent()
            ? executions.restart(toRestart.getAsLong(), parameters(owner))
            : executions.start(parameters(owner));
    try {
      environment.awaitIdle();
    } catch (BatchRuntimeException e) {
      Execution cutShort = executions.show(id);
      return cutShort.failed(
          requireNonNullElse(cutShort.report().problem(), Disk.describe(JobStore.unusable(e))));
    }
    return executions.show(id);
  }

  @Override
  public String keyOf(long execution) {
    return requireNonNull(current).keyOf(execution);
  }

  @Override
  public void close() {
    if (jobs != null) {
      jobs.close();
    }
  }

  /** A watcher does this in advance, so that its first message does not wait for it. */
  JobStore jobs() throws IOException {
    if (jobs == null) {
      jobs =
          new JobStore(
              wiring, () -> stopping.getAsBoolean() ? Duration.ofSeconds(3) : wiring.patience());
    }
    return jobs;
  }

  /** What a restart is to reuse. Paths are made absolute, since it may run in another folder. */
  private Map<String, String> parameters(LockOwner owner) {
    Map<String, String> stored = new HashMap<>(Map.of(Executions.HOLDER, owner.token()));
    given.forEach(
        (name, value) -> {
          Key key = Sources.keyOf(name, name);
          if (key.exposure() == Key.Exposure.OPEN
              && !List.of(Keys.QUEUE, Keys.WATCH, Keys.WAIT).contains(key)) {
            boolean isPath = key.label().equals("FILE") && !value.isEmpty();
            stored.put(name, isPath ? Path.of(value).toAbsolutePath().toString() : value);
          }
        });
    return stored;
  }
}
