package org.textspool.policy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.textspool.message.Segments;

/**
 * One text for the alerts that have waited for {@code recipient-rate}, with the latest state of
 * each.
 *
 * @param alerts those that it names or counts
 */
public record Digest(String text, Set<Long> alerts) {
  private static final int MOST_SEGMENTS = 10;

  /**
   * @param known the recipient has had a text about it, which a mere count would leave standing
   */
  public record Entry(long alert, String text, boolean known) {
    private boolean isResolved() {
      return text.startsWith("RESOLVED");
    }
  }

  /**
   * Names as many as fit, and counts the rest. A known one that does not fit is left for the next.
   *
   * @param entries one for each alert; the first is always named, and must fit by itself
   */
  public static Digest of(List<Entry> entries, Predicate<String> fits) {
    List<Entry> ranked = new ArrayList<>(entries);
    ranked
        .subList(1, ranked.size())
        .sort(
            Comparator.<Entry, Boolean>comparing(entry -> !entry.known())
                .thenComparing(Entry::isResolved));
    Digest best = new Digest(ranked.get(0).text(), Set.of(ranked.get(0).alert()));
    for (int named = 1; named <= ranked.size(); named++) {
      Digest longer = naming(ranked, named);
      if (Segments.of(longer.text()).count() > MOST_SEGMENTS || !fits.test(longer.text())) {
        break;
      }
      best = longer;
    }
    return best;
  }

  private static Digest naming(List<Entry> ranked, int count) {
    List<Entry> named = ranked.subList(0, count);
    List<Entry> counted = ranked.stream().skip(count).filter(entry -> !entry.known()).toList();
    Set<Long> alerts =
        Stream.concat(named.stream(), counted.stream())
            .map(Entry::alert)
            .collect(Collectors.toSet());
    String text = named.stream().map(Entry::text).collect(Collectors.joining("\n"));
    long resolved = counted.stream().filter(Entry::isResolved).count();
    return new Digest(
        (alerts.size() > 1 ? alerts.size() + " alerts:\n" : "")
            + text
            + (counted.isEmpty() ? "" : "\nand " + counted.size() + " more")
            + (resolved == 0 ? "" : ", " + resolved + " of them resolved"),
        alerts);
  }
}
