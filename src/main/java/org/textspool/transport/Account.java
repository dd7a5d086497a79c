package org.textspool.transport;

import java.util.Optional;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** A gateway's settings, by their bare names. A missing or wrong one ends the command. */
public interface Account {
  Optional<String> find(String setting);

  String require(String setting);

  /** The exception to throw for a value that this gateway cannot use. */
  RuntimeException wrong(String setting, String cure);

  /** Where a send should ask for its receipts, with a query that holds the secret. */
  Optional<String> receiptUrl();

  /** The configured URL, with the usual path added if it has none. */
  default String url(@Nullable String usualHost, String usualPath) {
    String url = usualHost == null ? require("url") : find("url").orElse(usualHost);
    if (url.contains("{")) {
      throw wrong("url", "give it without placeholders, or leave out the gateway's name");
    }
    return url.replaceFirst(
        "^([^/]*//[^/?]*)/?(?=\\?|$)", "$1" + Matcher.quoteReplacement(usualPath));
  }
}
