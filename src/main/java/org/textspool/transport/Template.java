package org.textspool.transport;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import jakarta.json.spi.JsonProvider;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A URL, header or body with placeholders, each escaped for the place where it stands. */
final class Template {
  static final Pattern PLACEHOLDER = Pattern.compile("\\{([A-Za-z][\\w-]*)}");
  static final List<String> CREDENTIALS = List.of("username", "password", "token");
  private static final long A_DAY_IN_MINUTES = 24 * 60;
  private static final Map<String, Function<Outgoing, Object>> FIELDS =
      Map.of(
          "id", Outgoing::id,
          "to", Outgoing::to,
          "to-digits", Outgoing::toDigits,
          "from", message -> requireNonNullElse(message.from(), ""),
          "text", Outgoing::text,
          "unicode", Outgoing::isUnicode,
          "flash", message -> message.message().flash(),
          "validity-minutes",
              message ->
                  requireNonNullElse(
                      message.validityIn(ChronoUnit.MINUTES, 1, A_DAY_IN_MINUTES),
                      A_DAY_IN_MINUTES),
          "validity-seconds",
              message ->
                  requireNonNullElse(
                      message.validityIn(ChronoUnit.SECONDS, 1, 60 * A_DAY_IN_MINUTES),
                      60 * A_DAY_IN_MINUTES));

  private final String text;
  private final UnaryOperator<String> escape;
  private final Map<String, Function<Outgoing, Object>> used = new HashMap<>();

  Template(String setting, String text, UnaryOperator<String> escape, Account account) {
    this.text = text;
    this.escape = escape;
    for (String name : PLACEHOLDER.matcher(text).results().map(found -> found.group(1)).toList()) {
      if (CREDENTIALS.contains(name)) {
        String value = account.require(name);
        used.put(name, message -> value);
      } else if (FIELDS.containsKey(name)) {
        used.put(name, FIELDS.get(name));
      } else {
        throw account.wrong(
            setting,
            "{%s} is no placeholder; there are %s and %s"
                .formatted(name, new TreeSet<>(FIELDS.keySet()), CREDENTIALS));
      }
    }
  }

  boolean uses(String name) {
    return used.containsKey(name);
  }

  /** One pass, so that braces in a message are never taken for placeholders. */
  String fill(Outgoing message) {
    return used.isEmpty()
        ? text
        : PLACEHOLDER
            .matcher(text)
            .replaceAll(
                found -> {
                  Object value = requireNonNull(used.get(found.group(1))).apply(message);
                  return Matcher.quoteReplacement(escape.apply(value.toString()));
                });
  }

  /** The inside of a JSON string. */
  static String jsonEscape(String value) {
    String quoted = Provider.JSON.createValue(value).toString();
    return quoted.substring(1, quoted.length() - 1);
  }

  private static final class Provider {
    static final JsonProvider JSON = JsonProvider.provider();
  }
}
