package org.textspool.schedule;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Completeness;
import org.textspool.message.FileName;
import org.textspool.spool.FileVersion;

/** The files that a producer may still be writing. Only the scanner's thread changes it. */
final class Settling {
  private static final Duration USUAL = Duration.ofSeconds(1);
  private static final Duration FOR_THE_REST = Duration.ofMinutes(1);
  private static final Duration LOOK_AGAIN = Duration.ofMillis(250);

  /** Older files are taken as they are, so that a program that leaks one holds it up no longer. */
  private static final Duration YOUNG = Duration.ofMinutes(10);

  /** How long beyond {@code settle} a run waits for files that keep changing. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final @Nullable Duration settle;
  private final OpenWriters writers;
  private final Map<FileName, Sighting> sightings = new ConcurrentHashMap<>();

  /**
   * @param written when this version was
   * @param busy it is known to be unfinished, unlike one that has only just arrived
   */
  private record Sighting(
      FileVersion version, Instant written, Instant nextLook, boolean busy, boolean cutShort) {}

  /** The time is null if the user has not set one. */
  Settling(@Nullable Duration settle, Path folder) throws IOException {
    this.settle = settle;
    this.writers = new OpenWriters(folder);
  }

  boolean isSettled(
      FileName name, FileVersion version, Supplier<Completeness> content, Instant now) {
    Sighting earlier = sightings.get(name);
    Sighting same = earlier != null && earlier.version().equals(version) ? earlier : null;
    // A time in the future says nothing, so such a file is timed from when it was first seen.
    Instant written =
        same == null ? Collections.min(List.of(version.modified(), now)) : same.written();
    if (mayBeUnfinished(name, Duration.between(written, now))) {
      Completeness completeness = content.get();
      Instant ready = written.plus(waitFor(completeness));
      boolean open =
          completeness == Completeness.UNKNOWN
              && !ready.isAfter(now)
              && writers.hasOpen(name, written, now);
      if (open || ready.isAfter(now)) {
        boolean cutShort = completeness == Completeness.CUT_SHORT;
        boolean unfinished = open || cutShort;
        boolean changed = same == null ? earlier != null : same.busy();
        sightings.put(
            name,
            new Sighting(
                version,
                written,
                unfinished ? now.plus(LOOK_AGAIN) : ready,
                unfinished || changed,
                cutShort));
        return false;
      }
    }
    sightings.remove(name);
    return true;
  }

  void forget(FileName name) {
    sightings.remove(name);
  }

  List<FileName> due(Instant now) {
    return names(sighting -> !sighting.nextLook().isAfter(now));
  }

  List<FileName> stillBeingWritten() {
    return names(Sighting::busy);
  }

  /** How long a run that has nothing else to do should wait for these. */
  Duration patience() {
    if (sightings.isEmpty()) {
      return Duration.ZERO;
    }
    return waitFor(
            names(Sighting::cutShort).isEmpty() ? Completeness.UNKNOWN : Completeness.CUT_SHORT)
        .plus(PATIENCE);
  }

  int size() {
    return sightings.size();
  }

  private boolean mayBeUnfinished(FileName name, Duration age) {
    return (age.compareTo(YOUNG) < 0 || age.compareTo(waitFor(Completeness.WHOLE)) < 0)
        && !name.isEnqueued();
  }

  /** How long such a file must be unchanged. */
  private Duration waitFor(Completeness completeness) {
    Duration asked =
        requireNonNullElse(settle, completeness == Completeness.WHOLE ? Duration.ZERO : USUAL);
    return completeness == Completeness.CUT_SHORT
        ? Collections.max(List.of(asked, FOR_THE_REST))
        : asked;
  }

  private List<FileName> names(Predicate<Sighting> test) {
    return sightings.entrySet().stream()
        .filter(each -> test.test(each.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
