package org.textspool.transport;

import jakarta.json.JsonReaderFactory;
import jakarta.json.spi.JsonProvider;
import java.util.Map;

/** The one JSON provider of this package: each look-up searches the whole class path. */
final class JsonSupport {
  static final JsonProvider PROVIDER = JsonProvider.provider();
  static final JsonReaderFactory READERS = PROVIDER.createReaderFactory(Map.of());

  private JsonSupport() {}

  /** The inside of a JSON string. */
  static String escape(String value) {
    String quoted = PROVIDER.createValue(value).toString();
    return quoted.substring(1, quoted.length() - 1);
  }
}
