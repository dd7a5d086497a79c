package org.textspool.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.format.MessageReader;
import org.textspool.format.Numbers;
import org.textspool.message.Priority;
import org.textspool.spool.LocalStore;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.StoredMessage;
import org.textspool.testing.TestClock;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;

/** Whatever happens to a queue, the index answers as reading everything does. */
class IndexAgainstScanTest {
  private static final Numbers NUMBERS = new Numbers(null);

  @TempDir Path folder;
  private final TestClock clock = new TestClock(Instant.parse("2026-12-01T22:00:00Z"));
  private Random random;
  private RandomQueue queue;
  private QueueScan scan;
  private IndexPlace place;
  private MessageIndex index;

  private void begin(int seed) throws IOException {
    random = new Random(seed);
    LocalStore store = new LocalStore(new QueueLayout(folder));
    queue = new RandomQueue(random, store.layout(), clock);
    scan = new QueueScan(store, new MessageReader(NUMBERS, UTF_8, null), clock);
    // With 12, some folders are indexed while others are read.
    place = new IndexPlace(store, "", seed % 2 * 12, 1000, 0, 1500);
    index = new MessageIndex(place, scan, Progress.SILENT);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void filesAreListedCountedAndGroupedAlike(int seed) throws Exception {
    begin(seed);
    Finder plain = new Finder(scan);
    long found = 0;
    for (int round = 0; round < 8; round++) {
      for (int i = 0; i < 25; i++) {
        queue.changeFiles();
      }
      assertThat(figures(index.counts())).isEqualTo(figures(plain.counts()));
      for (int i = 0; i < 8; i++) {
        Set<MessageState> states = EnumSet.of(queue.any(List.of(MessageState.values())));
        Stream.of(MessageState.values())
            .filter(state -> random.nextInt(3) > 0)
            .forEach(states::add);
        Filter filter = filter(plain.counts().commonestReasons());
        Page page =
            new Page(
                random.nextInt(3) * random.nextInt(8),
                1 + random.nextInt(12),
                random.nextBoolean());
        Listing<StoredMessage> expected = plain.items(states, filter, page);
        assertThat(index.items(states, filter, page))
            .as("%s %s %s", states, filter, page)
            .isEqualTo(expected);
        assertThat(index.reasons(states, filter).commonestFirst())
            .isEqualTo(plain.reasons(states, filter).commonestFirst());
        found += expected.shown().size();
      }
    }
    assertThat(found).isGreaterThan(30);
    // Without this, falling back on the scan would pass.
    assertThat(rowsIn(place.files(), "file")).isGreaterThan(12);
    assertThat(Files.readString(place.files(), ISO_8859_1))
        .contains("order-1")
        .doesNotContain("private");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void eventsAreListedCountedAndTalliedAlike(int seed) throws Exception {
    begin(seed);
    long found = 0;
    for (int round = 0; round < 6; round++) {
      for (int i = 0; i < 60; i++) {
        queue.changeHistory();
      }
      for (int i = 0; i < 12; i++) {
        Set<String> kinds = random.nextBoolean() ? Set.of() : Set.of(queue.any(RandomQueue.EVENTS));
        Filter filter = filter(List.of());
        Page page = new Page(random.nextInt(2) * random.nextInt(60), 1 + random.nextInt(12), true);
        List<HistoryEntry> all =
            everyLine().stream()
                .filter(
                    entry ->
                        (kinds.isEmpty() || kinds.contains(entry.event())) && filter.matches(entry))
                .sorted(HistoryEntry.NEWEST_FIRST)
                .toList();
        List<HistoryEntry> shown = index.history(history -> history.entries(kinds, filter, page));
        assertThat(shown.stream().map(HistoryEntry::json))
            .as("%s %s %s", kinds, filter, page)
            .isEqualTo(
                all.stream()
                    .skip(page.offset())
                    .limit(page.limit())
                    .map(HistoryEntry::json)
                    .toList());
        assertThat(index.<Long>history(history -> history.count(kinds, filter)))
            .isEqualTo(all.size());
        Tally tally = new Tally();
        everyLine().stream()
            .filter(entry -> filter.period().contains(entry.time()))
            .forEach(tally::add);
        assertThat(index.<Map<Tally.Key, Amount>>history(history -> history.tally(filter.period())))
            .isEqualTo(tally.take());
        found += shown.size();
      }
    }
    assertThat(found).isGreaterThan(100);
    assertThat(rowsIn(place.history(), "block")).isGreaterThan(5);
  }

  private List<HistoryEntry> everyLine() throws IOException {
    List<HistoryEntry> entries = new ArrayList<>();
    for (Path file : Disk.list(scan.store().layout().state("history"))) {
      for (String line : Files.readAllLines(file)) {
        HistoryEntry.parse(line, file.getFileName().toString(), entries.size())
            .ifPresent(entries::add);
      }
    }
    return entries;
  }

  private Filter filter(List<Reasons.Reason> reasons) throws BadInputException {
    if (random.nextInt(4) == 0) {
      return Filter.of(
          Query.parse(
              queue.any(
                  List.of(
                      "order",
                      "-12",
                      "ÜNÏ \"",
                      "%_",
                      "07700 900123",
                      "(202) 555-0101",
                      "+1 202 555 0102",
                      "m1.json",
                      "é%7.json",
                      RandomQueue.IDS.get(3))),
              NUMBERS));
    }
    Map<String, String> options =
        new HashMap<>(
            Map.of(
                "to",
                queue.any(RandomQueue.NUMBERS),
                "ref",
                queue.any(RandomQueue.REFS),
                "reason",
                queue.any(List.of("http 4", "ÉCHEC", "number")),
                "since",
                queue.any(List.of("2m", "3h", "1d")),
                "until",
                queue.any(List.of("30s", "1h"))));
    reasons.stream().findFirst().ifPresent(reason -> options.put("reason-kind", reason.kind()));
    new TreeSet<>(options.keySet())
        .stream().filter(name -> random.nextInt(6) > 0).forEach(options::remove);
    List<String> names =
        random.nextInt(5) > 0
            ? List.of()
            : Stream.concat(RandomQueue.NAMES.stream(), RandomQueue.IDS.stream())
                .filter(name -> random.nextInt(7) == 0)
                .toList();
    return Filter.parse(names, options, NUMBERS, ZoneOffset.UTC, clock.instant());
  }

  private static List<Object> figures(QueueCounts counts) {
    return Arrays.asList(
        counts.byState(),
        counts.byAge(),
        counts.nextDue(),
        counts.commonestReasons(),
        counts.asOf(),
        Stream.of(Priority.values())
            .map(priority -> List.of(counts.oldest(priority), counts.hasDue(priority)))
            .toList());
  }

  static long rowsIn(Path file, String table) throws IOException {
    return IndexFile.use(
        file, "", db -> db.query("SELECT count(*) FROM " + table, row -> row.getLong(1)).get(0));
  }
}
