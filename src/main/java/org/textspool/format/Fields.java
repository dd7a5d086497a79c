package org.textspool.format;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;

/** A file's named values. A fault in one is reported with the place where it stands. */
final class Fields {
  /** Reads one value. */
  interface Reading<T> {
    @Nullable T of(String value) throws BadInputException;
  }

  private record Field(String place, String value) {}

  private final Map<String, Field> byKey = new HashMap<>();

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
      return Optional.ofNullable(reading.of(field.value()));
    } catch (BadInputException e) {
      throw e.at(field.place());
    }
  }

  <T> T require(String key, Reading<T> reading, String ifMissing) throws BadInputException {
    return get(key, reading).orElseThrow(() -> new BadInputException(ifMissing));
  }
}
