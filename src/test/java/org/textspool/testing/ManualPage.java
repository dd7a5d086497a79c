package org.textspool.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A page of the manual, or a part of one, whose examples a test follows. */
public record ManualPage(String text) {
  private static final Pattern BLOCK = Pattern.compile("(?s)```([a-z]*)\n(.*?)```\n");

  /** The first code in a sentence that tells what the block before it prints. */
  private static final Pattern ANSWER =
      Pattern.compile("\n(?:It|After|That) (?:[^`\n]+|\n(?!\n))*+`([^`]+)`");

  public static ManualPage read(String path) throws IOException {
    return new ManualPage(Files.readString(Path.of(path)));
  }

  public ManualPage sections(String... headings) {
    StringBuilder chosen = new StringBuilder();
    for (String heading : headings) {
      assertThat(text).contains("\n## " + heading + "\n");
      String rest = text.substring(text.indexOf("\n## " + heading + "\n"));
      int end = rest.indexOf("\n## ", 1);
      chosen.append(end < 0 ? rest : rest.substring(0, end));
    }
    return new ManualPage(chosen.toString());
  }

  /** Replaces all in one pass, since a random path or port may contain another of the keys. */
  public ManualPage with(Map<String, ?> values) {
    String keys = values.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|"));
    return new ManualPage(
        Pattern.compile(keys)
            .matcher(text)
            .replaceAll(key -> Matcher.quoteReplacement(values.get(key.group()).toString())));
  }

  public List<String> blocks(String language) {
    return BLOCK
        .matcher(text)
        .results()
        .filter(block -> block.group(1).equals(language))
        .map(block -> block.group(2))
        .toList();
  }

  public String block(String language) {
    return blocks(language).get(0);
  }

  /** All of its settings, as the text of one file. */
  public String settingsFile() {
    return String.join("", blocks("properties"));
  }

  public Map<String, String> settings() throws IOException {
    Properties lines = new Properties();
    lines.load(new StringReader(settingsFile()));
    return lines.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name.replace("textspool.", ""), lines::getProperty));
  }

  /**
   * Types the commands into one shell, in which each must succeed. Where the page tells what a
   * command prints, that command is repeated until it does.
   *
   * @param variables each as NAME=value
   * @return all that was printed, with each awaited answer on a line after "seen: "
   */
  public String follow(Path folder, String... variables) throws IOException, InterruptedException {
    Path bin = Files.createDirectories(folder.resolve("bin"));
    Files.writeString(
        bin.resolve("textspool"), "#!/bin/sh\nexec sh '" + Cli.HOME + "/bin/textspool' \"$@\"\n");
    Files.setPosixFilePermissions(
        bin.resolve("textspool"), PosixFilePermissions.fromString("rwxr-xr-x"));
    List<Object> command = new ArrayList<>(List.of("timeout", "300", "env", "-i", "-C", folder));
    command.add("PATH=" + bin + ":" + System.getenv("PATH"));
    command.add("JAVA_HOME=" + System.getProperty("java.home"));
    command.add("HOME=" + folder);
    command.add("XDG_CACHE_HOME=" + Cli.HOME.resolveSibling("cache"));
    command.addAll(List.of(variables));
    command.addAll(List.of("bash", "-c", script()));
    return Programs.run(command.toArray());
  }

  private String script() {
    StringBuilder script =
        new StringBuilder(
            """
            set -eo pipefail
            trap 'kill -9 $(jobs -p) 2>/dev/null || true; wait' EXIT
            """);
    for (Matcher block = BLOCK.matcher(text); block.find(); ) {
      if (!block.group(1).equals("sh")) {
        continue;
      }
      Matcher answer = ANSWER.matcher(text).region(block.end(), text.length());
      script.append(
          answer.lookingAt()
              ? """
              until out=$(%s); echo "$out"; [[ $out == *'%s'* ]]; do sleep 0.3; done
              echo 'seen: %2$s'
              """
                  .formatted(block.group(2), answer.group(1))
              : block.group(2));
    }
    return script.toString();
  }
}
