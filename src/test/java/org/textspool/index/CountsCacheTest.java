package org.textspool.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.textspool.spool.MessageState;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class CountsCacheTest extends Scene {
  private final CountsCache cache = new CountsCache();

  @Test
  void aSmallQueueIsAlwaysCountedAnew() throws Exception {
    queue.fill(500);
    assertThat(waiting()).isEqualTo(500);
    queue.add("late", ANN);
    assertThat(waiting()).isEqualTo(501);
  }

  @Test
  void aLargeCountServesItsOwnQueueForASecondPerThousandMessages() throws Exception {
    queue.fill(2500);
    assertThat(waiting()).isEqualTo(2500);
    queue.add("late", ANN);
    drainer.clock.advance("2499ms");
    assertThat(waiting()).isEqualTo(2500);
    drainer.clock.advance("1ms");
    assertThat(waiting()).isEqualTo(2501);
    drainer.set("queue", TestQueue.in(folder.resolve("other")).toString());
    assertThat(waiting()).isZero();
  }

  @Test
  void aClockSetBackDoesNotProlongALargeCount() throws Exception {
    queue.fill(2500);
    assertThat(waiting()).isEqualTo(2500);
    queue.add("late", ANN);
    drainer.clock.set(drainer.clock.instant().minusSeconds(3600));
    assertThat(waiting()).isEqualTo(2501);
  }

  private long waiting() throws IOException {
    return cache.of(drainer.finder().index()).count(MessageState.WAITING);
  }
}
