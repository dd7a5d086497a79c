package org.textspool.util;

import java.time.Clock;
import java.time.Instant;
import java.util.function.LongSupplier;

/** The two clocks: the wall for schedules, and a monotonic one for pacing. */
public record Time(Clock clock, LongSupplier ticker) {
  public static final Time SYSTEM = new Time(Clock.systemUTC(), System::nanoTime);

  public Instant now() {
    return clock.instant();
  }

  public long nanos() {
    return ticker.getAsLong();
  }
}
