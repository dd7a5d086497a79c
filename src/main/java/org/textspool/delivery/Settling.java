package org.textspool.delivery;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.textspool.spool.FileName;
import org.textspool.spool.Stamp;

/** The files that a producer may still be writing. Only the scanner's thread changes it. */
final class Settling {
  private record Sighting(Stamp stamp, Instant settledAt, boolean busy) {}

  private final Duration settle;
  private final Map<FileName, Sighting> sightings = new ConcurrentHashMap<>();

  Settling(Duration settle) {
    this.settle = settle;
  }

  /**
   * A time stamp in the future says nothing, so such a file is timed from when it was first seen.
   */
  boolean isSettled(FileName name, Stamp stamp, Instant now) {
    Sighting earlier = sightings.get(name);
    Instant changed = stamp.modified().isAfter(now) ? now : stamp.modified();
    boolean same = earlier != null && earlier.stamp().equals(stamp);
    Instant settledAt = earlier != null && same ? earlier.settledAt() : changed.plus(settle);
    if (!settledAt.isAfter(now)) {
      sightings.remove(name);
      return true;
    }
    if (!same) {
      sightings.put(name, new Sighting(stamp, settledAt, earlier != null));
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
