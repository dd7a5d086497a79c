package org.textspool.format;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;

/**
 * A file's named values. A fault in one is reported with the place where it stands, and what was
 * passed over is kept as notices.
 */
final class Fields {
  private static final int MOST_NOTICES = 5;

  /** Reads one value. */
  interface Reading<T> {
    T of(String value) throws BadInputException;
  }

  /** Reads one value, and gives null for one that is of no use. */
  interface LenientReading<T> {
    @Nullable T of(String value);
  }

  private record Field(String place, String value) {}

  private final Map<String, Field> byKey = new HashMap<>();
  private final List<String> notices = new ArrayList<>();

  /** A key may come twice only with the same value, since either could be the one meant. */
  void put(String key, String place, String value) throws BadInputException {
    Field earlier = byKey.put(key, new Field(place, value));
    if (earlier != null && !earlier.value().equals(value)) {
      throw new BadInputException(place + ": it is given twice; keep one");
    }
  }

  /** Empty also for a blank value. */
  <T> Optional<T> get(String key, Reading<T> reading) throws BadInputException {
    Field field = byKey.get(key);
    if (field == null || field.value().isBlank()) {
      return Optional.empty();
    }
    try {
      return Optional.of(reading.of(field.value()));
    } catch (BadInputException e) {
      throw e.at(field.place());
    }
  }

  <T> T require(String key, Reading<T> reading, String ifMissing) throws BadInputException {
    Optional<T> value = get(key, reading);
    if (value.isEmpty()) {
      throw new BadInputException(ifMissing);
    }
    return value.get();
  }

  <T> Optional<T> getOrNotice(String key, LenientReading<T> reading, String ifUseless)
      throws BadInputException {
    Optional<String> given = get(key, String::strip);
    Optional<T> value = given.map(reading::of);
    if (given.isPresent() && value.isEmpty()) {
      notice(ifUseless);
    }
    return value;
  }

  void notice(String notice) {
    if (notices.size() < MOST_NOTICES && !notices.contains(notice)) {
      notices.add(notice);
    }
  }

  List<String> notices() {
    return List.copyOf(notices);
  }
}
