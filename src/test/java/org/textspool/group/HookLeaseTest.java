package org.textspool.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.textspool.testing.TestClock;

class HookLeaseTest {
  @TempDir Path folder;
  private final TestClock clock = new TestClock(Instant.now());

  @Test
  void oneNodeHoldsItUntilItFallsSilentOrLetsGo() throws IOException {
    HookLease first = new HookLease(folder, Duration.ofSeconds(8), clock);
    HookLease second = new HookLease(folder, Duration.ofSeconds(8), clock);
    for (int i = 0; i < 5; i++) {
      assertThat(List.of(first.hold(), second.hold())).containsExactly(true, false);
      clock.advance("5s");
    }
    clock.advance("4s");
    assertThat(List.of(second.hold(), first.hold())).containsExactly(true, false);
    first.release();
    assertThat(first.hold()).isFalse();
    second.release();
    assertThat(first.hold()).isTrue();
  }
}
