package org.textspool.delivery;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.textspool.message.FileName;
import org.textspool.spool.FileVersion;

/** The files that a producer may still be writing. Only the scanner's thread changes it. */
final class Settling {
  private record Sighting(FileVersion version, Instant settledAt, boolean busy) {}

  private final Duration settle;
  private final Map<FileName, Sighting> sightings = new ConcurrentHashMap<>();

  Settling(Duration settle) {
    this.settle = settle;
  }

  /**
   * A time stamp in the future says nothing, so such a file is timed from when it was first seen.
   */
  boolean isSettled(FileName name, FileVersion version, Instant now) {
    Sighting earlier = sightings.get(name);
    Instant changed = version.modified().isAfter(now) ? now : version.modified();
    boolean same = earlier != null && earlier.version().equals(version);
    Instant settledAt = earlier != null && same ? earlier.settledAt() : changed.plus(settle);
    if (!settledAt.isAfter(now)) {
      sightings.remove(name);
      return true;
    }
    if (!same) {
      sightings.put(name, new Sighting(version, settledAt, earlier != null));
    }
    return false;
  }

  void forget(FileName name) {
    sightings.remove(name);
  }

  List<FileName> due(Instant now) {
    return names(sighting -> !sighting.settledAt().isAfter(now));
  }

  /** Those that were seen to change, unlike those that have only just arrived. */
  List<FileName> stillBeingWritten() {
    return names(Sighting::busy);
  }

  int size() {
    return sightings.size();
  }

  private List<FileName> names(Predicate<Sighting> test) {
    List<FileName> names = new ArrayList<>();
    sightings.forEach(
        (name, sighting) -> {
          if (test.test(sighting)) {
            names.add(name);
          }
        });
    return names;
  }
}
