package org.textspool.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jberet.operations.JobOperatorImpl;
import org.jberet.repository.JdbcRepository;
import org.jberet.repository.JobRepository;
import org.textspool.app.QueueOwners;
import org.textspool.app.Wiring;
import org.textspool.job.Executions;
import org.textspool.message.LockOwner;
import org.textspool.store.JobTables;

/** JBeret's job repository, over a queue's {@link JobTables}. */
final class JobStore implements Closeable {
  private static final long BETWEEN_TRIES_NANOS = 250_000_000;

  private final QueueOwners owners;
  private final JobTables tables;
  private final Supplier<Duration> patience;

  /** Work that is safe to repeat. */
  private interface Work<T, E extends Exception> {
    T run() throws E;
  }

  /**
   * @param patience how long a call waits for a database that is away
   */
  JobStore(Wiring wiring, Supplier<Duration> patience) throws IOException {

    this.tables = JobTables.open(wiring.openStore());
    this.owners = wiring.owners();
    this.patience = patience;
  }

  static JobStore open(Wiring wiring) throws IOException {
    return new JobStore(wiring, () -> Duration.ZERO);
  }

  static IOException unusable(RuntimeException failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String words = String.valueOf(cause.getMessage());
    return new IOException(
        "the job repository cannot be used: "
            + (words.startsWith("[SQLITE_FULL]") ? "No space left on device" : words),
        failure);
  }

  /**
   * A new view, in which executions whose process has died are FAILED. JBeret caches all that it
   * has seen, so a watcher takes a new one for each execution.
   */
  Environment environment() throws IOException {
    patiently(this::failTheDead);
    Properties naming = new Properties();
    naming.setProperty("db-table-prefix", tables.prefix());
    JobRepository plain = patiently(() -> new JdbcRepository(tables.source(), naming));
    InvocationHandler patient =
        (proxy, method, arguments) -> {
          try {
            // SQLite takes one writer, and makes the others sleep if they do not wait in line here.
            synchronized (plain) {
              return patiently(() -> method.invoke(plain, arguments));
            }
          } catch (InvocationTargetException e) {
            throw requireNonNullElse(e.getCause(), e);
          }
        };
    return new Environment(
        (JobRepository)
            Proxy.newProxyInstance(
                JobStore.class.getClassLoader(), new Class<?>[] {JobRepository.class}, patient));
  }

  Executions executions() throws IOException {
    return new Executions(new JobOperatorImpl(environment()));
  }

  void prune() throws IOException {
    patiently(tables::prune);
  }

  @Override
  public void close() {
    tables.close();
  }

  /** Holders are read second: an execution's is there before it begins, and until after its end. */
  private boolean failTheDead() throws IOException {
    List<Map.Entry<Long, String>> running = tables.running();
    List<LockOwner> alive = running.isEmpty() ? List.of() : owners.all();
    for (Map.Entry<Long, String> execution : running) {
      if (alive.stream().noneMatch(holder -> execution.getValue().contains(holder.token()))) {
        tables.fail(execution.getKey());
      }
    }
    return true;
  }

  private <T, E extends Exception> T patiently(Work<T, E> work) throws E {
    long began = System.nanoTime();
    while (true) {
      try {
        return work.run();
      } catch (Exception e) {
        Duration waited = Duration.ofNanos(System.nanoTime() - began);
        if (!tables.isPassing(e)
            || waited.compareTo(patience.get()) >= 0
            || Thread.currentThread().isInterrupted()) {
          throw e;
        }
        LockSupport.parkNanos(BETWEEN_TRIES_NANOS);
      }
    }
  }
}
