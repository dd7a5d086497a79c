package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.Cli;
import org.textspool.testing.Scene;

class UsageTest extends Scene {
  @ParameterizedTest
  @ValueSource(strings = {"run", "restart", "serve", "enqueue"})
  void theHelpFitsAScreenAndTheRestIsOneFlagAway(String command) {
    String brief = output(command, "--help");
    assertThat(brief.lines()).hasSizeLessThanOrEqualTo(24);
    assertThat(brief)
        .contains("--queue", "Example: textspool " + command)
        .doesNotContain("--charset");
    assertThat(output(command, "--help-all")).contains("--charset");
    String example =
        brief.lines().filter(line -> line.startsWith("Example")).findFirst().orElseThrow();
    assertThat(
            Parser.parse(
                    example.replaceAll("Example: textspool |'.*'", "x").substring(1).split(" "))
                .errors())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"staus, status", "run --wrkers, --workers", "opt-out ad, add", "exec, executions"})
  void aMisspeltWordGetsASuggestion(String typed, String meant) {
    assertThat(output(typed.split(" "))).contains("(did you mean " + meant + "?)");
  }

  @Test
  void soDoesAMisspeltSetting() throws IOException {
    Path config = Files.writeString(folder.resolve("settings"), "textspool.daily-limt=5");
    assertThat(output("run", "--config", config.toString()))
        .contains("(did you mean daily-limit?)");
  }

  private String output(String... arguments) {
    try {
      Cli.Result result = cli.run((Object[]) arguments);
      return result.out() + result.err();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
