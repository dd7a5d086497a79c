package org.textspool.spool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.textspool.testing.TestClock;

class FileLedgerTest {
  private final TestClock clock = new TestClock(Instant.parse("2030-01-01T00:00:00Z"));
  private QueueLayout layout;

  @BeforeEach
  void prepare(@TempDir Path folder) throws IOException {
    layout = new QueueLayout(folder);
    layout.prepare();
  }

  @Test
  void twoWritersAgreeWithAModelThroughExpiryAndCompaction() throws IOException {
    Random random = new Random(1);
    Map<Long, Ledger.Value> model = new HashMap<>();
    try (Ledger one = new FileLedger(layout, clock);
        Ledger other = new FileLedger(layout, clock)) {
      for (int step = 0; step < 12_000; step++) {
        Ledger ledger = random.nextBoolean() ? one : other;
        long key = random.nextInt(40) - 20;
        Ledger.Value old = model.get(key);
        String expected =
            old != null && old.keepUntil().isAfter(clock.instant()) ? old.text() : null;
        Ledger.Value next =
            step % 7 == 0
                ? null
                : new Ledger.Value("v" + step, clock.instant().plusSeconds(random.nextInt(80)));
        assertThat(ledger.replace(key, "stale", next)).isFalse();
        assertThat(ledger.replace(key, expected, next)).isTrue();
        model.put(key, next);
        clock.advance("1s");
        if (step % 1000 == 500) {
          ledger.maintain();
        }
      }
    }
    assertThat(Files.readAllLines(layout.state("ledger"))).hasSizeLessThan(2000);
  }

  @Test
  void halfALineFromACrashCostsOnlyItself() throws IOException {
    Ledger.Value value = new Ledger.Value("kept", Instant.parse("2031-01-01T00:00:00Z"));
    String whole = LedgerFile.encode(2, value);
    for (int cut = 0; cut < whole.length(); cut++) {
      Files.writeString(
          layout.state("ledger"), LedgerFile.encode(1, value) + whole.substring(0, cut));
      try (Ledger ledger = new FileLedger(layout, clock)) {
        assertThat(ledger.get(2)).isNull();
        ledger.update(3, old -> value);
        assertThat(ledger.get(1)).isEqualTo("kept");
      }
      try (Ledger ledger = new FileLedger(layout, clock)) {
        assertThat(ledger.get(3)).isEqualTo("kept");
      }
    }
  }
}
