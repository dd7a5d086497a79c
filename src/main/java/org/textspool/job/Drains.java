package org.textspool.job;

import static java.util.Objects.requireNonNull;

import jakarta.enterprise.context.ApplicationScoped;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.textspool.delivery.Drain;
import org.textspool.delivery.QueueOwner;
import org.textspool.delivery.Report;

/** The drains of the executions that run in this JVM, where their partitions find them. */
@ApplicationScoped
public class Drains {
  private record Running(OwnerSource.Loan loan, Drain drain) {}

  private final Map<Long, Running> running = new ConcurrentHashMap<>();
  private volatile @Nullable OwnerSource source;

  public void supplyFrom(OwnerSource owners) {
    source = owners;
  }

  /** The counts so far, if the execution is running here. */
  public Optional<Report> progress(long execution) {
    return Optional.ofNullable(running.get(execution)).map(found -> found.drain().progress());
  }

  public boolean isIdle() {
    return running.isEmpty();
  }

  public void stopAll() {
    running.values().forEach(found -> found.loan().owner().stop());
  }

  public void begin(long execution) throws IOException {
    OwnerSource owners = requireNonNull(source, "the application has not started");
    OwnerSource.Loan loan = owners.borrow(execution);
    running.put(
        execution,
        new Running(loan, loan.owner().begin(execution, () -> owners.isStopping(execution))));
  }

  public Drain of(long execution) {
    return requireNonNull(running.get(execution), "the execution has no drain in this JVM").drain();
  }

  /** Empty if it never began. */
  public Optional<QueueOwner.Result> end(long execution) throws IOException {
    Running ended = running.get(execution);
    if (ended == null) {
      return Optional.empty();
    }
    Closeable giveBack = ended.loan().giveBack();
    try (giveBack) {
      QueueOwner.Result result = ended.loan().owner().end(ended.drain());
      requireNonNull(source).ended(execution, result);
      return Optional.of(result);
    } finally {
      running.remove(execution);
    }
  }
}
