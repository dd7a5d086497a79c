package org.textspool.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.textspool.util.BadInputException;

/** The fields of a query or a form that came in. They stay bytes, since not all are UTF-8. */
public final class FormFields {
  private final Map<String, List<byte[]>> values = new HashMap<>();

  /**
   * @param encoded as it was sent, with one character for each byte
   */
  FormFields(String encoded) throws BadInputException {
    for (String field : encoded.split("&", 0)) {
      if (!field.isEmpty()) {
        String[] sides = field.split("=", 2);
        values
            .computeIfAbsent(new String(decode(sides[0]), UTF_8), name -> new ArrayList<>())
            .add(decode(sides.length == 2 ? sides[1] : ""));
      }
    }
  }

  /** The first value of that name. */
  Optional<byte[]> bytes(String name) {
    return Optional.ofNullable(values.get(name)).map(all -> all.get(0));
  }

  /** The distinct values of each name as UTF-8, with names and values in order. */
  public SortedMap<String, List<String>> sorted() {
    SortedMap<String, List<String>> texts = new TreeMap<>();
    values.forEach(
        (name, all) ->
            texts.put(
                name,
                all.stream().map(bytes -> new String(bytes, UTF_8)).distinct().sorted().toList()));
    return texts;
  }

  private static byte[] decode(String encoded) throws BadInputException {
    try {
      return URLDecoder.decode(encoded, ISO_8859_1).getBytes(ISO_8859_1);
    } catch (IllegalArgumentException e) {
      throw new BadInputException("a percent sign in the call begins no escape");
    }
  }
}
