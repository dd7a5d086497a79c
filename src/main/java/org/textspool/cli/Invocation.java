package org.textspool.cli;

import jakarta.json.stream.JsonGenerator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.textspool.app.Wiring;
import org.textspool.index.Finder;
import org.textspool.index.QueueIndex;
import org.textspool.settings.Key;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.settings.Sources;
import org.textspool.spool.QueueStore;
import org.textspool.util.BadInputException;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** One use of a command: its arguments, its environment and its streams. */
record Invocation(ParseResult parsed, Map<String, String> environment, Console console) {
  boolean has(String flag) {
    return parsed.matchedOptionValue("--" + flag, false);
  }

  Optional<String> option(String name) {
    return Optional.ofNullable(parsed.matchedOption("--" + name))
        .map(option -> option.originalStringValues().get(0));
  }

  /** Reads an option that is no setting, with a parser whose exception says what is right. */
  <T> Optional<T> option(String name, Function<String, T> parser) {
    try {
      return option(name).map(parser);
    } catch (IllegalArgumentException e) {
      String cure = e instanceof NumberFormatException ? "give a number" : e.getMessage();
      throw new SettingsException(
          "--%s cannot be %s: %s"
              .formatted(name, BadInputException.quoted(option(name).orElse("")), cure));
    }
  }

  /** From {@code --limit}, where 0 means all. */
  int limit(int usual) {
    int limit = option("limit", Integer::parseUnsignedInt).orElse(usual);
    return limit <= 0 ? Integer.MAX_VALUE : limit;
  }

  List<String> arguments() {
    return List.of(parsed.matchedPositionalValue(0, new String[0]));
  }

  /** The settings that were given as flags. */
  Map<String, String> given() {
    Map<String, String> given = new HashMap<>();
    for (OptionSpec option : parsed.matchedOptions()) {
      if (option.userObject() instanceof Key key) {
        if (key.exposure() == Key.Exposure.SECRET) {
          throw new SettingsException(
              "other users can read flags, so " + Settings.of(Map.of()).missing(key).getMessage());
        }
        given.put(
            key.name(),
            key.isSwitch()
                ? String.valueOf(has(key.name()))
                : option.originalStringValues().get(0));
      }
    }
    return given;
  }

  Wiring wiring() {
    return wiring(given());
  }

  Wiring wiring(Map<String, String> given) {
    return new Wiring(Sources.layered(given, environment));
  }

  Finder finder(Wiring wiring, QueueStore store) {
    return new Finder(
        new QueueIndex(store, wiring.reader(), wiring.time().clock()), wiring.history());
  }

  /** Prints the JSON if that was asked for, and otherwise the text. */
  void answer(Consumer<JsonGenerator> json, Runnable text) {
    if (has("json")) {
      console.json(json);
    } else {
      text.run();
    }
  }
}
