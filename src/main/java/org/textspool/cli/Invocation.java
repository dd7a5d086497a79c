package org.textspool.cli;

import jakarta.json.stream.JsonGenerator;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.textspool.app.Stores;
import org.textspool.app.UseCases;
import org.textspool.app.Wiring;
import org.textspool.message.Teams;
import org.textspool.settings.SettingsException;
import org.textspool.settings.Sources;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;
import org.textspool.util.Times;
import picocli.CommandLine.ParseResult;

/** One use of a command: its settings, its environment and its streams. */
record Invocation(
    ParseResult parsed, Map<String, String> environment, Console console, Stores stores) {
  boolean has(String flag) {
    return parsed.matchedOptionValue("--" + flag, false);
  }

  /** The texts of those of these options that were given, by their names without the dashes. */
  Map<String, String> options(Set<String> names) {
    return names.stream()
        .filter(name -> parsed.hasMatchedOption("--" + name))
        .collect(
            Collectors.toMap(name -> name, name -> parsed.matchedOptionValue("--" + name, "")));
  }

  /** The settings that were given as flags. */
  Map<String, String> given() {
    return SettingFlags.given(parsed);
  }

  Wiring wiring() {
    return wiring(given());
  }

  Wiring wiring(Map<String, String> given) {
    return new Wiring(() -> Sources.layered(given, environment), stores);
  }

  /** Operators act as the service's user, so the records also name who they really are. */
  String user() {
    String user = System.getProperty("user.name", "?");
    String real = environment.getOrDefault("SUDO_USER", user);
    return real.equals(user) ? user : real + " as " + user;
  }

  Times times() {
    return new Times(wiring().zone().orElse(null));
  }

  UseCases useCases() {
    String team = options(Set.of("team")).get("team");
    try {
      return new UseCases(wiring(), team == null ? null : Teams.named(team));
    } catch (BadInputException e) {
      throw new SettingsException("--team: " + e.reason());
    }
  }

  /** Prints the JSON if that was asked for, and otherwise the text. */
  void answer(Consumer<JsonGenerator> json, Runnable text) {
    if (has("json")) {
      console.json(json);
    } else {
      text.run();
    }
  }

  /** As {@link #answer}, with a record for the JSON. */
  void show(Object view, Runnable text) {
    if (has("json")) {
      console.say(JsonText.of(view));
    } else {
      text.run();
    }
  }

  /** As {@link #show}, where the text is one line. */
  void say(Object view, String line) {
    console.say(has("json") ? JsonText.of(view) : line);
  }
}
