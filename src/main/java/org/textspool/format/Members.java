package org.textspool.format;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.textspool.util.BadInputException;

/**
 * A message's members as they were written, in JSON or as options, before their values are read.
 *
 * @param values by the key in lower case, without separators
 * @param recipients the entries of {@code to} where that is an array, and otherwise empty
 * @param fields those for a custom gateway
 */
record Members(Fields values, List<String> recipients, Map<String, String> fields) {
  private static final String FIELD = "field.";

  Members() {
    this(new Fields(), new ArrayList<>(), new HashMap<>());
  }

  /** By the names of {@code enqueue}'s options; a field's is {@code field.NAME}. */
  static Members typed(Map<String, String> options, List<String> recipients)
      throws BadInputException {
    Members members = new Members();
    members.recipients.addAll(recipients);
    for (Map.Entry<String, String> option : options.entrySet()) {
      String name = option.getKey();
      if (name.startsWith(FIELD)) {
        members.putField(name.substring(FIELD.length()), option.getValue());
      } else {
        members.values.put(
            name.equals("recipient-zone") ? "timezone" : plain(name), name, option.getValue());
      }
    }
    return members;
  }

  static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "").replace(" ", "");
  }

  /** An empty one counts as missing. */
  void putField(String name, String value) throws BadInputException {
    if (value.isBlank()) {
      return;
    }
    String place = "the field " + BadInputException.quoted(name);
    values.put(FIELD + name, place, value);
    fields.put(name, values.require(FIELD + name, Values::text, place));
  }
}
