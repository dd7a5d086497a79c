package org.textspool.testing;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.locks.Condition;
import org.textspool.util.Durations;
import org.textspool.util.Time;

/**
 * Time that stands still. A test moves it, and so does a run whose workers all wait for nothing but
 * a later moment, so no outcome depends on how fast the machine is.
 */
public final class TestClock extends Clock implements Time {
  private Instant now;
  private long nanos;
  private volatile boolean held;

  public TestClock(Instant start) {
    now = start;
  }

  public synchronized void set(Instant moment) {
    now = moment;
  }

  /** From now on only the test moves it. */
  public void hold() {
    held = true;
  }

  public void advance(String time) {
    sleep(Durations.parse(time).toNanos());
  }

  @Override
  public synchronized void sleep(long time) {
    now = now.plusNanos(time);
    nanos += time;
  }

  @Override
  public void await(Condition signal, long due, long patience) throws InterruptedException {
    if (due == Long.MAX_VALUE) {
      signal.awaitNanos(patience);
    } else if (signal.awaitNanos(1_000_000) <= 0 && !held) {
      sleep(due);
    }
  }

  @Override
  public Clock clock() {
    return this;
  }

  @Override
  public synchronized long nanos() {
    return nanos;
  }

  @Override
  public synchronized Instant instant() {
    return now;
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    return Clock.fixed(instant(), zone);
  }
}
