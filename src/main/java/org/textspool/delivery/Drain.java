package org.textspool.delivery;

import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.textspool.util.Printable;

/** One execution's work on a queue: what its partitions share. */
public final class Drain {
  private static final long STOP_POLL_NANOS = 400_000_000;
  private static final long SLOW_START_NANOS = 2_000_000_000;

  private final DrainPolicy policy;
  private final Intake intake;
  private final Courier courier;
  private final BooleanSupplier runtimeSaysStop;
  private final AtomicLong lastStopPoll = new AtomicLong(System.nanoTime());
  private final long began = System.nanoTime();
  private int startedInTime;

  Drain(DrainPolicy policy, Intake intake, Courier courier, BooleanSupplier runtimeSaysStop) {
    this.policy = policy;
    this.intake = intake;
    this.courier = courier;
    this.runtimeSaysStop = runtimeSaysStop;
  }

  public DrainPolicy policy() {
    return policy;
  }

  /** Workers are numbered from 1. */
  public synchronized Worker worker(int number) {
    startedInTime += isLate() ? 0 : 1;
    return new Worker(number, this);
  }

  /** The counts so far. */
  public Report progress() {
    return tally().report();
  }

  /** How many partitions the runtime started, if it held the others back. */
  public synchronized OptionalInt shortOfThreads() {
    return startedInTime > 0 && startedInTime < policy.workers() && isLate()
        ? OptionalInt.of(startedInTime)
        : OptionalInt.empty();
  }

  private boolean isLate() {
    return System.nanoTime() - began > SLOW_START_NANOS + policy.workers() * 10_000_000L;
  }

  static StopReason crashed(Throwable fault) {
    return StopReason.failed("internal error: " + Printable.line(fault.toString(), 300));
  }

  /** The batch runtime does not interrupt a waiting worker, so one of them asks it now and then. */
  void lookForStop() {
    long last = lastStopPoll.get();
    long now = System.nanoTime();
    if (now - last > STOP_POLL_NANOS
        && lastStopPoll.compareAndSet(last, now)
        && runtimeSaysStop.getAsBoolean()) {
      dispatcher().end(StopReason.STOPPED);
    }
  }

  Intake intake() {
    return intake;
  }

  Courier courier() {
    return courier;
  }

  Dispatcher dispatcher() {
    return courier.dispatcher();
  }

  Tally tally() {
    return courier.tally();
  }
}
