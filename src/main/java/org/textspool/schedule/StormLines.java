package org.textspool.schedule;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.routing.Traits;

/**
 * Lets only the first of the messages that share a limit, such as one recipient's, compete for a
 * gateway. The others stand behind it, where they take none of the look-ahead and cost nothing when
 * the limit opens or closes.
 */
final class StormLines {
  private static final Comparator<QueueEntry> ORDER =
      Comparator.comparing(QueueEntry::priority).thenComparing(QueueEntry.OLDEST_FIRST);

  private final Map<Object, Line> lines = new HashMap<>();
  private final Function<Traits, @Nullable Object> lineOf;
  private int behind;

  /** More than one is in front if an earlier message was found after a later one. */
  private record Line(NavigableSet<QueueEntry> inFront, NavigableSet<QueueEntry> behind) {}

  StormLines(Function<Traits, @Nullable Object> lineOf) {
    this.lineOf = lineOf;
  }

  /** Answers whether it is in front. */
  boolean join(QueueEntry entry) {
    Object key = keyOf(entry);
    if (key == null) {
      return true;
    }
    Line line =
        lines.computeIfAbsent(key, same -> new Line(new TreeSet<>(ORDER), new TreeSet<>(ORDER)));
    if (line.inFront().contains(entry) || leads(entry, line)) {
      line.inFront().add(entry);
      return true;
    }
    behind += line.behind().add(entry) ? 1 : 0;
    return false;
  }

  /** Returns the entry that is to join again, since its turn has come. */
  @Nullable QueueEntry leave(QueueEntry entry) {
    Object key = keyOf(entry);
    Line line = key == null ? null : lines.get(key);
    if (line == null) {
      return null;
    }
    line.inFront().remove(entry);
    behind -= line.behind().remove(entry) ? 1 : 0;
    if (!line.behind().isEmpty() && leads(line.behind().first(), line)) {
      behind--;
      return line.behind().pollFirst();
    }
    if (line.inFront().isEmpty()) {
      lines.remove(key);
    }
    return null;
  }

  boolean isBehind(QueueEntry entry) {
    Object key = keyOf(entry);
    Line line = key == null ? null : lines.get(key);
    return line != null && line.behind().contains(entry);
  }

  int behindCount() {
    return behind;
  }

  Stream<QueueEntry> behind() {
    return lines.values().stream().flatMap(line -> line.behind().stream());
  }

  private static boolean leads(QueueEntry entry, Line line) {
    return line.inFront().isEmpty() || ORDER.compare(entry, line.inFront().first()) < 0;
  }

  private @Nullable Object keyOf(QueueEntry entry) {
    return entry.profile() == null ? null : lineOf.apply(entry.traits());
  }
}
