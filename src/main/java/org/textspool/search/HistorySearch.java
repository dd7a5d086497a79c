package org.textspool.search;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds and counts lines of the history. An empty set of events stands for every kind.
 *
 * @param blocks null to read every line
 */
record HistorySearch(List<HistoryFile> files, @Nullable HistoryBlocks blocks) {
  private static final int FEW_NAMES = 8;

  /** Newest first. */
  List<HistoryEntry> entries(Set<String> events, Filter filter, Page page) throws IOException {
    List<Stretch> stretches = new ArrayList<>();
    for (Stretch stretch : stretches(events, filter)) {
      stretches.add(
          page.offset() > 0 && !filter.isNarrow() ? measured(stretch, events, filter) : stretch);
    }
    stretches.sort(Comparator.comparing(Stretch::last).reversed());
    int passed = wholeBefore(page.offset(), stretches);
    long skipped = stretches.stream().limit(passed).mapToLong(Stretch::matches).sum();
    Listing.Top<HistoryEntry> top =
        new Listing.Top<>(
            HistoryEntry.NEWEST_FIRST,
            new Page((int) (page.offset() - skipped), page.limit(), true));
    for (Stretch stretch : stretches.subList(passed, stretches.size())) {
      if (top.last().filter(last -> last.time().isAfter(stretch.last())).isPresent()) {
        break;
      }
      read(stretch, events, filter, top);
    }
    return top.listing().shown();
  }

  long count(Set<String> events, Filter filter) throws IOException {
    long count = 0;
    for (Stretch stretch : stretches(events, filter)) {
      count += measured(stretch, events, filter).matches();
    }
    return count;
  }

  Map<Tally.Key, Amount> tally(Period period) throws IOException {
    Tally tally = new Tally();
    Filter filter = Filter.during(period);
    for (Stretch stretch : stretches(Set.of(), filter)) {
      if (blocks != null && stretch.matches() != Stretch.UNKNOWN) {
        blocks.addTally(stretch.block(), tally);
      } else {
        read(stretch, Set.of(), filter, tally::add);
      }
    }
    return tally.take();
  }

  private List<Stretch> stretches(Set<String> events, Filter filter) throws IOException {
    // No line is written before its time, so an earlier day's file has nothing.
    List<HistoryFile> recent =
        files.stream()
            .filter(
                file ->
                    file.day()
                        .plusDays(1)
                        .atStartOfDay()
                        .toInstant(ZoneOffset.UTC)
                        .isAfter(filter.period().since()))
            .toList();
    return blocks == null
        ? recent.stream().map(file -> Stretch.rest(file, 0)).toList()
        : blocks.stretches(recent, events, filter);
  }

  /** How many of the newest stretches lie wholly before an offset, and so need not be read. */
  private static int wholeBefore(long offset, List<Stretch> stretches) {
    int whole = 0;
    long lines = 0;
    Instant oldest = Instant.MAX;
    for (int i = 0; i < stretches.size(); i++) {
      Stretch stretch = stretches.get(i);
      lines += stretch.matches();
      if (stretch.matches() == Stretch.UNKNOWN || lines > offset) {
        break;
      }
      oldest = stretch.first().isBefore(oldest) ? stretch.first() : oldest;
      if (i + 1 == stretches.size() || oldest.isAfter(stretches.get(i + 1).last())) {
        whole = i + 1;
      }
    }
    return whole;
  }

  private static Stretch measured(Stretch stretch, Set<String> events, Filter filter)
      throws IOException {
    if (stretch.matches() != Stretch.UNKNOWN) {
      return stretch;
    }
    LongSummaryStatistics times = new LongSummaryStatistics();
    read(stretch, events, filter, entry -> times.accept(FileRows.nanos(entry.time())));
    return new Stretch(
        stretch.file(),
        stretch.start(),
        stretch.end(),
        Instant.ofEpochSecond(0, times.getMin()),
        Instant.ofEpochSecond(0, times.getMax()),
        stretch.block(),
        times.getCount());
  }

  private static void read(
      Stretch stretch, Set<String> events, Filter filter, Consumer<HistoryEntry> action)
      throws IOException {
    stretch
        .file()
        .forEach(
            stretch.start(),
            stretch.end(),
            line -> mayMatch(line, filter),
            entry -> {
              if ((events.isEmpty() || events.contains(entry.event())) && filter.matches(entry)) {
                action.accept(entry);
              }
            });
  }

  /** A line without escapes has each of its values as it is, between quotation marks. */
  private static boolean mayMatch(String line, Filter filter) {
    Set<String> names = filter.names();
    Query query = filter.query();
    return (filter.to() == null || line.contains(filter.to().address()))
        && (line.indexOf('\\') >= 0
            || ((filter.ref() == null || line.contains(filter.ref()))
                && (filter.reason() == null || Query.fold(line).contains(filter.reason()))
                && (query == null
                    || query.number().filter(line::contains).isPresent()
                    || Query.fold(line).contains(Query.fold(query.text())))
                && (names.isEmpty() || hasAnyOf(names, line))));
  }

  private static boolean hasAnyOf(Set<String> names, String line) {
    return names.size() <= FEW_NAMES
        ? names.stream().anyMatch(line::contains)
        : !Collections.disjoint(names, Arrays.asList(line.split("\"", 0)));
  }
}
