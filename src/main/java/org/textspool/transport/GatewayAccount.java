package org.textspool.transport;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import org.textspool.format.Values;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Key;
import org.textspool.settings.Settings;
import org.textspool.settings.Sources;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

/** One gateway's settings, as its dialect asks for them. */
record GatewayAccount(Settings settings) implements Account {
  @Override
  public Optional<String> find(String setting) {
    Key key = keyOf(setting);
    if (key.equals(GatewayKeys.URL) || key.equals(GatewayKeys.PROXY)) {
      return settings.parsed(key, Urls::check);
    }
    if (key.equals(GatewayKeys.FROM)) {
      return settings.parsed(key, GatewayAccount::sender);
    }
    Optional<String> value = settings.text(key).map(String::strip);
    if (key.exposure() == Key.Exposure.SECRET
        && value.filter(text -> !Printable.line(text).equals(text)).isPresent()) {
      throw wrong(setting, "remove the line break or control character from it");
    }
    return value;
  }

  @Override
  public String require(String setting) {
    return find(setting).orElseThrow(() -> settings.missing(keyOf(setting)));
  }

  @Override
  public RuntimeException wrong(String setting, String cure) {
    return settings.wrong(keyOf(setting), cure);
  }

  private static Key keyOf(String setting) {
    return Sources.keyOf(setting, setting);
  }

  private static String sender(String typed) {
    try {
      return requireNonNullElse(Values.sender(typed), "");
    } catch (BadInputException e) {
      throw new IllegalArgumentException("give a number or a short name on one line", e);
    }
  }
}
