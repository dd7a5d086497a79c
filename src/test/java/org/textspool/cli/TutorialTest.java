package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.textspool.testing.ManualPage;
import org.textspool.testing.Programs;

/** Types the tutorial's commands into one shell, with free ports in place of its own. */
@Tag("slow")
class TutorialTest {
  @TempDir private Path folder;

  @Test
  void itEndsWithADeliveredMessageAndAnHonouredStop() throws Exception {
    Programs.require("bearerbox");
    Map<String, Integer> ports = new HashMap<>();
    while (ports.size() < 5) {
      int free = Programs.freePort();
      if (!ports.containsValue(free)) {
        ports.put("1400" + ports.size(), free);
      }
    }

    String output = ManualPage.read("docs/tutorial.md").with(ports).follow(folder);

    assertThat(output)
        .containsSubsequence(
            "seen: All is well.",
            "text Your parcel is at locker 12.",
            "seen: delivered",
            "seen: +12025550101",
            "seen: the recipient is on the opt-out list");
    assertThat(folder.resolve("queue/failed/offer.json")).exists();
  }
}
