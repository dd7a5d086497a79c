package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.textspool.events.EventTypes;
import org.textspool.settings.HookKeys;
import org.textspool.settings.Key;
import org.textspool.settings.Keys;
import org.textspool.settings.Sources;
import org.textspool.settings.TeamKeys;
import org.textspool.testing.ManualPage;

/** Holds the manual against itself, and against the names that the product has. */
class ManualTest {
  private static final Pattern LINK = Pattern.compile("]\\(([^)#]*)(?:#([^)]+))?\\)");
  private static final Pattern COMMAND =
      Pattern.compile("(?m)(?:^|^sudo |^scripts/|\\$\\(|\\* )textspool( .*)");

  /** The arguments end at a redirection, a comment or the like. */
  private static final Pattern ARGUMENT =
      Pattern.compile("\\G +(?:['\"]([^'\"]*)['\"]|([^ <>&#|)]+))");

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      return Stream.concat(Stream.of(Path.of("README.md"), Path.of("CHANGELOG.md")), docs)
          .filter(file -> file.toString().endsWith(".md"))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadToAFileAndAHeading(Path page) throws IOException {
    for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
      if (link.group(1).startsWith("https:")) {
        continue;
      }
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).as("linked from " + page).exists();
      if (link.group(2) != null) {
        assertThat(anchorsOf(target)).as(page + " links to " + target).contains(link.group(2));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void examplesUseCommandsOptionsAndSettingsThatExist(Path file) throws IOException {
    ManualPage page = ManualPage.read(file.toString());
    page.settings().keySet().forEach(name -> Sources.keyOf(name, name + " in " + file));
    String lines = String.join("", page.blocks("sh")) + String.join("", page.blocks("crontab"));
    for (Matcher command = COMMAND.matcher(lines.replace("\\\n", "")); command.find(); ) {
      String[] arguments =
          ARGUMENT
              .matcher(command.group(1))
              .results()
              .map(word -> Objects.requireNonNullElse(word.group(1), word.group(2)))
              .toArray(String[]::new);
      assertThat(Parser.parse(arguments).hasSubcommand()).as(command.group()).isTrue();
    }
  }

  @Test
  void theReadmeLeadsToEveryPage() throws IOException {
    assertThat(Files.readString(Path.of("README.md")))
        .contains(pages().stream().skip(1).map(page -> "](" + page + ")").toList());
  }

  @Test
  void everySettingCommandAndEventIsNamed() throws IOException {
    Set<String> named = new HashSet<>();
    for (Path page : pages()) {
      Pattern.compile("(?:`|textspool |NAME\\.)([a-z][a-z.-]*)")
          .matcher(Files.readString(page).replace("`textspool ", "`"))
          .results()
          .forEach(code -> named.add(code.group(1)));
    }

    assertThat(named)
        .containsAll(Parser.ofAllCommands().getSubcommands().keySet())
        .containsAll(EventTypes.all())
        .containsAll(
            Stream.of(Keys.all(), HookKeys.named(), TeamKeys.named())
                .flatMap(List::stream)
                .map(Key::name)
                .toList());
  }

  private static List<String> anchorsOf(Path page) throws IOException {
    return Files.readString(page)
        .replaceAll("(?s)```.*?```", "")
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(
            line -> line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
        .toList();
  }
}
