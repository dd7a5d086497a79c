package org.textspool.settings;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Durations;
import org.textspool.util.Printable;

/** Values by setting name, read as their types. Every wrong one is a {@link SettingsException}. */
public final class Settings {
  private static final String GATEWAY_PREFIX = "gateway.";
  private static final String HOOK_PREFIX = "hook.";
  private static final String TEAM_PREFIX = "team.";

  private final Map<String, String> values;
  private final String prefix;

  private Settings(Map<String, String> values, String prefix) {
    this.values = values;
    this.prefix = prefix;
  }

  /** Takes bare names, such as {@code retry-for} and {@code gateway.backup.url}. */
  public static Settings of(Map<String, String> values) {
    return new Settings(Map.copyOf(values), "");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Settings same
        && values.equals(same.values)
        && prefix.equals(same.prefix);
  }

  @Override
  public int hashCode() {
    return Objects.hash(values, prefix);
  }

  public Settings with(Key key, String value) {
    Map<String, String> changed = new HashMap<>(values);
    changed.put(nameOf(key), value);
    return new Settings(changed, prefix);
  }

  public SortedSet<String> gatewayNames() {
    return namesAfter(GATEWAY_PREFIX, values.keySet());
  }

  /** A hook whose settings are all empty is not set, so a variable can turn off one from a file. */
  public SortedSet<String> hookNames() {
    return namesAfter(
        HOOK_PREFIX,
        values.keySet().stream().filter(name -> !"".equals(values.get(name))).toList());
  }

  /** Each host that a {@code dlr-url} may name is a hook too. */
  public boolean hasHooks() {
    return !hookNames().isEmpty() || isSet(ServerKeys.DLR_HOSTS);
  }

  /** The teams that have any setting. */
  public SortedSet<String> teamNames() {
    return namesAfter(TEAM_PREFIX, values.keySet());
  }

  public Settings ofTeam(String name) {
    return new Settings(values, TEAM_PREFIX + name + ".");
  }

  public Settings ofHook(String name) {
    return new Settings(values, HOOK_PREFIX + name + ".");
  }

  private static SortedSet<String> namesAfter(String kind, Iterable<String> settings) {
    SortedSet<String> names = new TreeSet<>();
    for (String name : settings) {
      if (name.startsWith(kind)) {
        names.add(name.split("\\.", 3)[1]);
      }
    }
    return names;
  }

  /** The values whose names begin so, by the rest of the name. */
  Map<String, String> withPrefix(String start) {
    Map<String, String> found = new HashMap<>();
    values.forEach(
        (name, value) -> {
          if (name.startsWith(start)) {
            found.put(name.substring(start.length()), value);
          }
        });
    return found;
  }

  /** The view of one named gateway. It inherits nothing, so no secret goes to the wrong host. */
  public Settings ofGateway(String name) {
    return new Settings(values, GATEWAY_PREFIX + name + ".");
  }

  /** The settings that belong to no one gateway or hook. */
  public Settings general() {
    return new Settings(values, "");
  }

  /** The name under which the user sets this key, for messages. */
  public String nameOf(Key key) {
    return prefix + key.name();
  }

  public boolean isSet(Key key) {
    return !values.getOrDefault(nameOf(key), "").isEmpty();
  }

  /** The value or else the default. An empty value counts as not set. */
  public Optional<String> text(Key key) {
    return Optional.ofNullable(isSet(key) ? values.get(nameOf(key)) : key.fallback());
  }

  public String required(Key key) {
    return text(key).orElseThrow(() -> missing(key));
  }

  /** Reads with a parser whose {@link IllegalArgumentException} says what a right value is. */
  public <T> Optional<T> parsed(Key key, Function<String, T> parser) {
    try {
      return text(key).map(String::strip).map(parser);
    } catch (InvalidPathException e) {
      throw wrong(key, "give a path that this system can spell, under a UTF-8 locale if need be");
    } catch (IllegalArgumentException e) {
      throw wrong(key, String.valueOf(e.getMessage()));
    }
  }

  public Optional<Path> path(Key key) {
    return parsed(key, Path::of);
  }

  public Duration duration(Key key) {
    return parsed(key, Durations::parse).orElseThrow(() -> missing(key));
  }

  public Duration positiveDuration(Key key) {
    Duration duration = duration(key);
    if (duration.isZero()) {
      throw wrong(key, "give a time above zero, such as 30s");
    }
    return duration;
  }

  public int number(Key key, int least, int most) {
    String text = required(key).strip();
    int number = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
    if (number < least || number > most) {
      throw wrong(key, "give a whole number from " + least + " to " + most);
    }
    return number;
  }

  /** One of the given words, typed in any case. */
  public String choice(Key key, String... choices) {
    String text = required(key).strip().toLowerCase(Locale.ROOT);
    if (!List.of(choices).contains(text)) {
      throw wrong(key, "choose one of " + String.join(", ", choices));
    }
    return text;
  }

  public boolean isOn(Key key) {
    return choice(key, "true", "false").equals("true");
  }

  /** For a setting that takes a value or the word off. */
  public boolean isOff(Key key) {
    return required(key).strip().equalsIgnoreCase("off");
  }

  public SettingsException wrong(Key key, String cure) {
    String shown =
        key.exposure() == Key.Exposure.OPEN
            ? " cannot be '" + Printable.line(text(key).orElse(""), 200) + "'"
            : " is not usable";
    return new SettingsException(nameOf(key) + shown + ": " + cure);
  }

  public SettingsException missing(Key key) {
    String name = nameOf(key);
    String variable = "TEXTSPOOL_" + name.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
    boolean hasFlag = prefix.isEmpty() && key.exposure() != Key.Exposure.SECRET;
    String flag = hasFlag ? "give --" + name + " " + key.label() + ", or " : "";
    return new SettingsException(
        name + " is not set: " + flag + "set " + variable + " or textspool." + name);
  }
}
