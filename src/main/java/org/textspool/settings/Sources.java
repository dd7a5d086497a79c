package org.textspool.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;
import org.textspool.util.Disk;
import org.textspool.util.Printable;
import org.textspool.util.Spelling;

/**
 * The places that settings come from, each read into values by bare name, with every name checked.
 */
public final class Sources {
  private static final String VARIABLE = "TEXTSPOOL_";
  private static final String PROPERTY = "textspool.";
  private static final Pattern NAMED =
      Pattern.compile("(?:(gateway|hook)\\.[a-z0-9]+|(team)\\.[a-z0-9][a-z0-9-]{0,39})\\.(.+)");

  private static final Pattern HOLDS_PATTERNS =
      Pattern.compile("(?i).*\\.(when-[a-z-]+|id-at|reason-at)");

  /** An escape of the properties format as group 1, or else a backslash that it would drop. */
  private static final Pattern BACKSLASH =
      Pattern.compile("(\\\\(?:[\\\\tnrfu=:#! \\r\\n]|\\z))|\\\\");

  private Sources() {}

  /** In falling order: what was given directly, the environment, and the file that either names. */
  public static Settings layered(Map<String, String> given, Map<String, String> environment) {
    return layered(given, environment, Map.of());
  }

  /** With a server's properties, which rank between the environment and the file. */
  public static Settings layered(
      Map<String, String> given, Map<String, String> environment, Map<String, String> server) {
    Map<String, String> upper = properties(server);
    upper.putAll(variables(environment));
    upper.putAll(given);
    Map<String, String> values =
        Settings.of(upper).path(Keys.CONFIG).map(Sources::file).orElseGet(HashMap::new);
    values.putAll(upper);
    return Settings.of(values);
  }

  private static Map<String, String> variables(Map<String, String> environment) {
    Map<String, String> values = new HashMap<>();
    environment.forEach(
        (variable, value) -> {
          // Kubernetes sets these for a service that is named textspool.
          if (variable.startsWith(VARIABLE)
              && !variable.matches(VARIABLE + "(PORT|SERVICE)(_.*)?")) {
            String name =
                variable.substring(VARIABLE.length()).toLowerCase(Locale.ROOT).replace('_', '-');
            name = name.replaceFirst("^(gateway|hook)-([a-z0-9]+)-", "$1.$2.");
            name =
                name.replaceFirst("^team-(.+?)-(daily-limit|max-priority|[a-z]+)$", "team.$1.$2");
            name = name.replaceFirst("^(recipients|answer)-", "$1.");
            keyOf(name, variable);
            values.put(name, value);
          }
        });
    return values;
  }

  /** Takes those that begin with {@code textspool.}. */
  private static Map<String, String> properties(Map<String, String> properties) {
    Map<String, String> values = new HashMap<>();
    properties.forEach(
        (property, value) -> {
          String lower = property.toLowerCase(Locale.ROOT);
          if (lower.startsWith(PROPERTY)) {
            String name = lower.substring(PROPERTY.length());
            keyOf(name, property);
            values.put(name, value.strip());
          }
        });
    return values;
  }

  /**
   * The setting of this name.
   *
   * @param spelling how the user wrote it, for the error
   */
  public static Key keyOf(String name, String spelling) {
    Matcher named = NAMED.matcher(name);
    List<Key> keys = Keys.all();
    if (named.matches() && named.group(2) != null) {
      keys = TeamKeys.named();
    } else if (named.matches()) {
      keys = named.group(1).equals("hook") ? HookKeys.named() : GatewayKeys.named();
    }
    String bare = named.matches() ? named.group(3) : name;
    String cure =
        name.startsWith("hook")
            ? "write hook.NAME.url, .secret, .command, .events or .timeout; NAME is letters and"
                + " digits"
            : "correct or remove it ('textspool serve --help-all' lists them)";
    String advice =
        name.startsWith("team")
            ? "write team.NAME.daily-limit, .max-priority, .from, .gateway or .share"
            : cure;
    List<Key> known = keys;
    return known.stream()
        .filter(key -> key.name().equals(bare))
        .findFirst()
        .or(() -> MessageKeys.listKey(name))
        .or(() -> ReplyKeys.answerKey(name))
        .orElseThrow(
            () ->
                new SettingsException(
                    Printable.line(spelling, 80)
                        + " is no setting"
                        + guess(bare, known)
                        + ": "
                        + advice));
  }

  private static String guess(String typed, List<Key> keys) {
    return Spelling.nearest(typed, keys.stream().map(Key::name).toList())
        .map(meant -> " (did you mean " + meant + "?)")
        .orElse("");
  }

  private static Map<String, String> file(Path file) {
    Properties read;
    try {
      read = parse(Decoding.file(Files.readAllBytes(file), UTF_8, "save it as UTF-8"));
    } catch (IOException e) {
      throw new SettingsException("config cannot be read: " + Disk.describe(e));
    } catch (BadInputException | IllegalArgumentException e) {
      throw new SettingsException("config cannot be read: " + file + ": " + e.getMessage());
    }
    Map<String, String> all = new HashMap<>();
    for (String name : read.stringPropertyNames()) {
      if (name.startsWith(VARIABLE)
          || NAMED.matcher(name).matches()
          || MessageKeys.listKey(name).isPresent()
          || ReplyKeys.answerKey(name).isPresent()
          || Keys.all().stream().anyMatch(key -> key.name().equals(name))) {
        throw new SettingsException(
            "%s has %s: begin each name with textspool., as in textspool.retry-for"
                .formatted(file, Printable.line(name, 80)));
      }
      all.put(name, read.getProperty(name));
    }
    return properties(all);
  }

  /** As a properties file, except that a pattern keeps the backslash of {@code \d} and its like. */
  private static Properties parse(String text) throws IOException {
    Properties read = new Properties();
    read.load(new StringReader(text));
    Properties literal = new Properties();
    literal.load(
        new StringReader(
            BACKSLASH.matcher(text).replaceAll(found -> found.group(1) == null ? "$0$0" : "$0")));
    for (String name : literal.stringPropertyNames()) {
      if (HOLDS_PATTERNS.matcher(name).matches()) {
        read.replace(name, literal.getProperty(name));
      }
    }
    return read;
  }
}
