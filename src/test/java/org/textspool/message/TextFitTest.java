package org.textspool.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFitTest {
  private static final List<String> CHARACTERS =
      List.of("a", "€", "é", "ł", "😍", "👩‍👩‍👧", "🇵🇱", "👍🏽", "e\u0301");

  @Test
  void aCutKeepsAsManyWholeCharactersAsFit() {
    Random random = new Random(16);
    for (int trial = 0; trial < 300; trial++) {
      int kinds = 1 + random.nextInt(CHARACTERS.size());
      List<String> characters = random.ints(700, 0, kinds).mapToObj(CHARACTERS::get).toList();
      int most = 1 + random.nextInt(3);
      String expected = "";
      for (int i = 0; Segments.of(expected + characters.get(i) + "...").count() <= most; i++) {
        expected += characters.get(i);
      }
      assertThat(TextFit.NONE.withCutTo(most).applyTo(String.join("", characters)))
          .isEqualTo(expected + "...");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '#',
      value = {
        "PUNCTUATION|“It’s” – here…|\"It's\" - here...",
        "PUNCTUATION|Zoë’s|Zoë’s",
        "ALL|Zoë’s café in Łódź, Straße|Zoe's café in Lodz, Straße",
        "ALL|cafe\u0301 Nguyễn|café Nguyen",
        "ALL|Zoë 😍|Zoë 😍",
        "ALL|Zoë Иван|Zoë Иван",
        "OFF|It’s|It’s"
      })
  void charactersAreReplacedOnlyIfAllOfTheTextBecomesGsm(
      Transliteration level, String text, String expected) {
    String rest = "x".repeat(80);
    assertThat(TextFit.saving(text + rest, level).applyTo(text + rest)).isEqualTo(expected + rest);
  }

  @Test
  void aNameKeepsItsAccentsWhereThatCostsNothing() {
    assertThat(TextFit.saving("Hi Łukasz", Transliteration.ALL)).isEqualTo(TextFit.NONE);
  }
}
