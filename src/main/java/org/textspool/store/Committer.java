package org.textspool.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Threads;

/**
 * The one thread that writes. It commits all that was handed in during its last commit as one
 * transaction, so the more workers wait for the disk, the more share each sync.
 */
final class Committer {
  private static final long LONGEST_DELAY_NANOS = 3_000_000;
  private static final long BETWEEN_TRIES_NANOS = 200_000_000;

  private final Engine engine;
  private final Queue<Job<?>> handedIn = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean awaited = new AtomicBoolean();
  private final Thread thread = Threads.named("commit").newThread(this::commitAll);
  private final Lock writing = new ReentrantLock(true);
  private volatile @Nullable DatabaseException outage;
  private volatile boolean closed;
  private long batches;

  /** A write. Cancelling its result takes it back, unless its commit has begun. */
  static final class Job<T> {
    private final Database.Durability durability;
    private final Database.Work<T> work;
    private final CompletableFuture<T> result = new CompletableFuture<>();
    private @Nullable T uncommitted;

    Job(Database.Durability durability, Database.Work<T> work) {
      this.durability = durability;
      this.work = work;
    }

    CompletableFuture<T> result() {
      return result;
    }

    private void run(Transaction tx) throws IOException {
      try {
        uncommitted = work.in(tx);
      } catch (IOException | RuntimeException | Error e) {
        if (!(e instanceof DatabaseException failure && failure.isPassing())) {
          result.completeExceptionally(e);
        }
        throw e;
      }
    }

    private void committed() {
      result.complete(uncommitted);
    }
  }

  Committer(Engine engine) {
    this.engine = engine;
  }

  void start() {
    thread.start();
  }

  void add(Job<?> job) {
    if (Thread.currentThread().equals(thread)) {
      throw new IllegalStateException("a write cannot wait for another");
    }
    boolean first = handedIn.isEmpty();
    handedIn.add(job);
    if (closed) {
      job.result.completeExceptionally(new IOException("the database has been closed"));
    } else if (first) {
      LockSupport.unpark(thread);
    }
  }

  /** Someone waits for a job, so nothing is to be delayed. */
  void hurry() {
    if (!awaited.getAndSet(true)) {
      LockSupport.unpark(thread);
    }
  }

  /** Why the latest try failed, if it is being repeated. */
  @Nullable DatabaseException outage() {
    return outage;
  }

  /** Waits for the write in hand, and begins no other until the action has ended. */
  void betweenWrites(Runnable action) {
    writing.lock();
    try {
      action.run();
    } finally {
      writing.unlock();
    }
  }

  /** Commits what was handed in, if that can be done at once. */
  void close() throws InterruptedException {
    closed = true;
    LockSupport.unpark(thread);
    thread.join();
  }

  private void commitAll() {
    while (!closed || !handedIn.isEmpty()) {
      if (handedIn.isEmpty()) {
        LockSupport.park();
        continue;
      }
      if (!awaited.get() && !closed) {
        LockSupport.parkNanos(LONGEST_DELAY_NANOS);
      }
      awaited.set(false);
      List<Job<?>> batch = new ArrayList<>();
      for (Job<?> job = handedIn.poll(); job != null; job = handedIn.poll()) {
        batch.add(job);
      }
      commit(++batches, batch);
    }
  }

  /** A job that fails is left out, and the others are run again. */
  private void commit(long number, List<Job<?>> batch) {
    batch.removeIf(job -> job.result.isDone());
    while (!batch.isEmpty()) {
      try {
        write(number, batch);
        outage = null;
        batch.forEach(Job::committed);
      } catch (IOException | RuntimeException | Error e) {
        if (e instanceof DatabaseException failure && failure.isPassing() && !closed) {
          outage = failure;
          LockSupport.parkNanos(BETWEEN_TRIES_NANOS);
        } else if (batch.stream().noneMatch(job -> job.result.isDone())) {
          batch.forEach(job -> job.result.completeExceptionally(e));
        }
      }
      batch.removeIf(job -> job.result.isDone());
    }
    outage = null;
  }

  private void write(long number, List<Job<?>> batch) throws IOException {
    Database.Durability durability = Database.Durability.LAZY;
    for (Job<?> job : batch) {
      durability = job.durability == Database.Durability.SYNCED ? job.durability : durability;
    }
    writing.lock();
    try {
      engine.write(
          number,
          durability,
          tx -> {
            for (Job<?> job : batch) {
              job.run(tx);
            }
          });
    } finally {
      writing.unlock();
    }
  }
}
