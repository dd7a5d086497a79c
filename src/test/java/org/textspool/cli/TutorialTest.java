package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

/** Types the tutorial's commands into one shell, with free ports in place of its own. */
@Tag("slow")
class TutorialTest extends Scene {
  /**
   * A block, and the first words in code after it, if the sentence gives the answer to a question.
   */
  private static final Pattern STEP =
      Pattern.compile("(?s)```sh\n(.*?)```\n(?:\n(?:It|After|That) [^`]*`([^`]+)`)?");

  @Test
  void itEndsWithADeliveredMessageAndAnHonouredStop() throws Exception {
    Programs.require("bearerbox");
    String page = Files.readString(Path.of("docs/tutorial.md"));
    for (int port = 14_000; port <= 14_004; port++) {
      page = page.replace(String.valueOf(port), String.valueOf(Programs.freePort()));
    }
    StringBuilder script =
        new StringBuilder("set -e\ntrap 'kill -9 $(jobs -p) 2>/dev/null || true' EXIT\n");
    List<String> answers = new ArrayList<>();
    for (Matcher step = STEP.matcher(page); step.find(); ) {
      if (step.group(2) == null) {
        script.append(step.group(1));
      } else {
        answers.add(step.group(2));
        script.append(
            "until %s | grep -F '%s'; do sleep 0.5; done%n"
                .formatted(step.group(1).strip(), step.group(2)));
      }
    }
    Path work = Files.createDirectory(folder.resolve("tutorial"));
    Path launcher =
        Files.writeString(
            Files.createDirectory(folder.resolve("bin")).resolve("textspool"),
            "#!/bin/sh\nexec sh " + Cli.HOME + "/bin/textspool \"$@\"\n");
    Programs.run("chmod", "+x", launcher);

    String output =
        Programs.run(
            "timeout",
            "180",
            "env",
            "-C",
            work,
            "PATH=" + launcher.getParent() + ":" + System.getenv("PATH"),
            "bash",
            "-c",
            script);

    assertThat(answers)
        .containsExactly(
            "All is well.", "delivered", "+12025550101", "the recipient is on the opt-out list");
    assertThat(output).contains("text Your parcel is at locker 12.");
    assertThat(work.resolve("queue/failed/offer.json")).exists();
  }
}
