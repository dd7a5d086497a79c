package org.textspool.transport;

import jakarta.json.JsonReaderFactory;
import java.util.Map;
import org.textspool.util.JsonText;

/** JSON as gateways read and write it. */
final class JsonSupport {

  static final JsonReaderFactory READERS = JsonText.PROVIDER.createReaderFactory(Map.of());

  private JsonSupport() {}

  /** The inside of a JSON string. */
  static String escape(String value) {
    String quoted = JsonText.PROVIDER.createValue(value).toString();
    return quoted.substring(1, quoted.length() - 1);
  }
}
