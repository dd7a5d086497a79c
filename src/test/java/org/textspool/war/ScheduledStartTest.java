package org.textspool.war;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Scene;

class ScheduledStartTest extends Scene {
  private final AtomicInteger starts = new AtomicInteger();
  private ScheduledStart schedule;

  @BeforeEach
  void beginInQuietHours() {
    drainer.set("schedule", "1m").set("quiet-hours", "21:00-08:00").set("time-zone", "UTC");
    drainer.clock.set(Instant.parse("2030-01-01T23:00:00Z"));
    schedule =
        new ScheduledStart(drainer::wiring, () -> false, starts::incrementAndGet, drainer.clock);
  }

  @Test
  void nothingStartsUntilQuietHoursEnd() throws Exception {
    queue.add("night", ANN);
    assertThat(startsAfter("8h59m")).isZero();
    assertThat(startsAfter("1m")).isEqualTo(1);
  }

  @Test
  void anUrgentMessageStartsTheJobInQuietHoursUnlessItMustWait() throws Exception {
    queue.add("alarm", ANN, "priority", "high");
    assertThat(startsAfter("1m")).isEqualTo(1);
    drainer.set("quiet-hours-high", "wait");
    assertThat(startsAfter("1m")).isEqualTo(1);
  }

  @Test
  void aMessageForLaterStartsNothing() throws Exception {
    queue.add("later", ANN, "sendAt", "2999-01-01T00:00:00Z");
    assertThat(startsAfter("12h")).isZero();
  }

  private int startsAfter(String time) {
    drainer.clock.advance(time);
    schedule.run();
    return starts.get();
  }
}
