package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.textspool.settings.Settings;

class PhrasesTest {
  private final Keywords keywords = new Keywords(Settings.of(Map.of()));

  @Test
  void eachModelLabelledPhraseIsReadAsItsLabelSays() throws IOException {
    List<String> lines = Files.readAllLines(Path.of("src/test/resources/stop-phrases.txt"));
    List<String> misread = new ArrayList<>();
    String label = "";
    for (String line : lines) {
      if (line.startsWith("[")) {
        label = line.substring(1, line.length() - 1);
      } else if (!line.isEmpty()
          && !label.isEmpty()
          && !keywords.in(line).wish().name().equals(label)) {
        misread.add(line + " is " + keywords.in(line).wish() + ", not " + label);
      }
    }
    assertThat(lines).hasSizeGreaterThan(120);
    assertThat(misread).isEmpty();
  }

  @Test
  @Timeout(20)
  void unseenCharactersAndGreatLengthChangeNothing() {
    assertThat(Stream.of("St\u200Bop", " stop\n", "stop ".repeat(200_000)))
        .allMatch(text -> keywords.in(text).wish() == Keywords.Wish.STOP);
    assertThat(Stream.of("", "x".repeat(1_000_000), "a \"".repeat(300_000)))
        .allMatch(text -> keywords.in(text).wish() == Keywords.Wish.NONE);
  }

  @Test
  void anOperatorsOwnWordsLeaveOtherRequestsToAPersonAndOffLeavesNone() {
    Keywords own = new Keywords(Settings.of(Map.of("stop-words", "halt")));
    assertThat(
            Stream.of("Halt please", "STOP", "Leave me alone", "Cancel")
                .map(text -> own.in(text).wish().name()))
        .containsExactly("STOP", "UNCLEAR", "UNCLEAR", "NONE");
    assertThat(new Keywords(Settings.of(Map.of("stop-words", "off"))).in("Stop texting me").wish())
        .isEqualTo(Keywords.Wish.NONE);
  }
}
