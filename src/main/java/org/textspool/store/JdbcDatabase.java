package org.textspool.store;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Passes reads to an engine and writes to its committer, and waits out outages as far as it may.
 */
record JdbcDatabase(
    Engine engine, Committer committer, Supplier<Duration> patience, Consumer<String> announce)
    implements Database {
  private static final long LOOK_MILLIS = 100;

  static JdbcDatabase over(Engine engine) {
    Committer committer = new Committer(engine);
    committer.start();
    return new JdbcDatabase(engine, committer, () -> Duration.ZERO, cause -> {});
  }

  @Override
  public <T> T read(Work<T> work) throws IOException {
    long began = System.nanoTime();
    while (true) {
      try {
        return engine.read(work);
      } catch (DatabaseException e) {
        if (!e.isPassing() || !mayWait(began, e)) {
          throw e;
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2 * LOOK_MILLIS));
      }
    }
  }

  @Override
  public <T> T write(Durability durability, Work<T> work) throws IOException {
    Committer.Job<T> job = new Committer.Job<>(durability, work);
    committer.add(job);
    return await(job.result());
  }

  @Override
  public <T> Pending<T> writeSoon(Work<T> work) {
    Committer.Job<T> job = new Committer.Job<>(Durability.SYNCED, work);
    committer.add(job);
    // Not the job, whose work would stay in memory for as long as the caller keeps this.
    CompletableFuture<T> result = job.result();
    return () -> await(result);
  }

  @Override
  public Database waiting(Supplier<Duration> limit, Consumer<String> listener) {
    return new JdbcDatabase(engine, committer, limit, listener);
  }

  void close() throws IOException {
    try (engine) {
      committer.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * An interrupt does not end the wait, since the caller could not tell what became of its write.
   */
  private <T> T await(CompletableFuture<T> result) throws IOException {
    if (!result.isDone()) {
      committer.hurry();
    }
    long began = System.nanoTime();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return result.get(LOOK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (TimeoutException e) {
          DatabaseException outage = committer.outage();
          if (outage != null && (interrupted || !mayWait(began, outage))) {
            result.completeExceptionally(outage);
          }
        }
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw e.getCause() instanceof RuntimeException bug ? bug : new IllegalStateException(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean mayWait(long began, DatabaseException outage) {
    boolean patient =
        Duration.ofNanos(System.nanoTime() - began).compareTo(patience.get()) < 0
            && !Thread.currentThread().isInterrupted();
    if (patient) {
      announce.accept(String.valueOf(outage.getMessage()));
    }
    return patient;
  }
}
