package org.textspool.transport;

import static java.util.Objects.requireNonNullElse;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A URL, header or body with placeholders, each escaped for the place where it stands. */
final class Template {
  static final Pattern PLACEHOLDER = Pattern.compile("\\{([A-Za-z][\\w-]*|field\\.[\\w-]+)}");
  static final List<String> CREDENTIALS = List.of("username", "password", "token");
  static final String RECEIPT_URL = "receipt-url";
  private static final String FIELD = "field.";
  private static final long A_DAY_IN_MINUTES = 24 * 60;
  private static final Map<String, Function<Outgoing, Object>> FIELDS =
      Map.of(
          "id",
          Outgoing::id,
          "to",
          Outgoing::to,
          "to-digits",
          Outgoing::toDigits,
          "from",
          message -> requireNonNullElse(message.from(), ""),
          "text",
          Outgoing::text,
          "ref",
          message -> requireNonNullElse(message.message().ref(), ""),
          "unicode",
          Outgoing::isUnicode,
          "flash",
          message -> message.message().flash(),
          "validity-minutes",
          message ->
              requireNonNullElse(
                  message.validityIn(ChronoUnit.MINUTES, 1, A_DAY_IN_MINUTES), A_DAY_IN_MINUTES),
          "validity-seconds",
          message ->
              requireNonNullElse(
                  message.validityIn(ChronoUnit.SECONDS, 1, 60 * A_DAY_IN_MINUTES),
                  60 * A_DAY_IN_MINUTES));

  /** The literal texts and the placeholders, in order. */
  private final List<Function<Outgoing, String>> parts = new ArrayList<>();

  private final Set<String> used = new HashSet<>();
  private final boolean takesProducersValues;

  Template(String setting, String text, UnaryOperator<String> escape, Account account) {
    Matcher placeholder = PLACEHOLDER.matcher(text);
    int end = 0;
    while (placeholder.find()) {
      addLiteral(text.substring(end, placeholder.start()));
      end = placeholder.end();
      String name = placeholder.group(1);
      used.add(name);
      Function<Outgoing, Object> field = FIELDS.get(name);
      if (CREDENTIALS.contains(name)) {
        addLiteral(escape.apply(account.require(name)));
      } else if (name.equals(RECEIPT_URL)) {
        Optional<String> start =
            account.receiptUrl().map(url -> url + "&" + CustomCallbacks.OUR_ID + "=");
        parts.add(message -> escape.apply(start.map(url -> url + message.id()).orElse("")));
      } else if (name.startsWith(FIELD)) {
        // Only the sample that checks the settings gets here without its field.
        parts.add(message -> escape.apply(requireNonNullElse(fieldOf(message, name), "Sample")));
      } else if (field != null) {
        parts.add(message -> escape.apply(field.apply(message).toString()));
      } else {
        throw account.wrong(
            setting,
            "{%s} is no placeholder; there are %s, receipt-url, field.NAME and %s"
                .formatted(name, new TreeSet<>(FIELDS.keySet()), CREDENTIALS));
      }
    }
    addLiteral(text.substring(end));
    takesProducersValues =
        used.stream().anyMatch(name -> name.equals("ref") || name.startsWith(FIELD));
  }

  boolean uses(String name) {
    return used.contains(name);
  }

  boolean takesProducersValues() {
    return takesProducersValues;
  }

  /** Why the message cannot be filled in, if it lacks a field. */
  Optional<String> missingField(Outgoing message) {
    for (String name : used) {
      if (name.startsWith(FIELD) && fieldOf(message, name) == null) {
        return Optional.of(
            "the gateway needs {%s}: add \"%s\" to \"fields\", or give --field"
                .formatted(name, name.substring(FIELD.length())));
      }
    }
    return Optional.empty();
  }

  String fill(Outgoing message) {
    if (parts.size() == 1) {
      return parts.get(0).apply(message);
    }
    StringBuilder filled = new StringBuilder(256);
    for (Function<Outgoing, String> part : parts) {
      filled.append(part.apply(message));
    }
    return filled.toString();
  }

  private static @Nullable String fieldOf(Outgoing message, String placeholder) {
    return message.message().options().fields().get(placeholder.substring(FIELD.length()));
  }

  private void addLiteral(String literal) {
    parts.add(message -> literal);
  }
}
