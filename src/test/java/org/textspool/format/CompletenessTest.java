package org.textspool.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.format.Completeness.CUT_SHORT;
import static org.textspool.format.Completeness.UNKNOWN;
import static org.textspool.format.Completeness.WHOLE;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.settings.Settings;
import org.textspool.util.BadInputException;

class CompletenessTest {
  private static final List<String> SCALARS =
      List.of(
          "true",
          "false",
          "null",
          "0",
          "-12.50e+3",
          "1E9",
          "\"\"",
          "\"é€🚀}\"",
          "\"\\ud83d\\uDE80\\n\\\"\\\\\\/\"");

  private final MessageReader reader = new FormatSettings(Settings.of(Map.of())).reader();
  private final Random random = new Random(1);

  @Test
  void everyPrefixOfAGoodFileIsCutShortUntilItCanBeRead() throws Exception {
    for (int i = 0; i < 120; i++) {
      Charset charset = List.of(UTF_8, UTF_8, UTF_16LE, UTF_16BE).get(i % 4);
      String object = (i % 4 == 0 ? "" : "\uFEFF") + message();
      int end = object.getBytes(charset).length;
      byte[] file = (object + " \r\n").getBytes(charset);
      for (int length = 0; length <= file.length; length++) {
        byte[] prefix = Arrays.copyOf(file, length);
        boolean whole = length >= end && (charset.equals(UTF_8) || length % 2 == 0);
        assertThat(reader.isWhole("a.json", prefix))
            .as("%d bytes of %s in %s", length, object, charset)
            .isEqualTo(whole ? WHOLE : CUT_SHORT);
        if (whole) {
          assertThat(reader.read("a.json", prefix).text()).isEqualTo("Tür 🚀");
        }
      }
    }
  }

  @Test
  void aFileThatIsCalledCutShortNeverMakesAMessage() {
    int cutShort = 0;
    for (int i = 0; i < 3000; i++) {
      byte[] damaged = Damage.to(message(), random);
      if (reader.isWhole("a.json", damaged) == CUT_SHORT) {
        cutShort++;
        assertThat(isReadable(damaged)).as(new String(damaged, UTF_8)).isFalse();
      }
    }
    assertThat(cutShort).isGreaterThan(100);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{}{",
        "{\"a\":1,}",
        "{'to'",
        "{\"a\" \"b",
        "{\"a\" 12",
        "{\"a\":tx",
        "{\"a\":01",
        "{\"a\":1.e",
        "{\"a\":\"x\n",
        "{\"a\":\"\\x",
        "{\"a\":\"\\u12g",
        "{\"a\":[1}",
        "{\"a\":\"é5",
        "{\"a\":Ã",
        "{}Ã",
        "{\0",
        "To: 1"
      })
  void whatMoreBytesCannotMendIsWhole(String content) {
    assertThat(reader.isWhole("a.JSON", content.getBytes(ISO_8859_1))).isEqualTo(WHOLE);
  }

  @Test
  void whatIsPastALimitDoesNotWait() {
    assertThat(reader.isWhole("a.json", "[".repeat(60_000).getBytes(UTF_8))).isEqualTo(WHOLE);
    assertThat(reader.isWhole("a.json", " ".repeat(70_000).getBytes(UTF_8))).isEqualTo(WHOLE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"send_x1", "OUT+12025550101.txt", "OUTC1.smsbackup"})
  void otherFormatsShowOnlyThatTheyAreEmpty(String name) {
    assertThat(reader.isWhole(name, new byte[0])).isEqualTo(CUT_SHORT);
    assertThat(reader.isWhole(name, "To: 12025550101\n\nDo not ".getBytes(UTF_8)))
        .isEqualTo(UNKNOWN);
  }

  private boolean isReadable(byte[] content) {
    try {
      reader.read("a.json", content);
      return true;
    } catch (BadInputException e) {
      return false;
    }
  }

  private String message() {
    return "~{~\"to\"~:~\"+12025550101\"~,~\"text\":\"Tür 🚀\",\"more\":%s~}"
        .formatted(value(3))
        .replace("~", List.of("", " ", "\r\n\t").get(random.nextInt(3)));
  }

  private String value(int depth) {
    int count = random.nextInt(4);
    return switch (depth == 0 ? 0 : random.nextInt(3)) {
      case 1 ->
          Stream.generate(() -> value(depth - 1))
              .limit(count)
              .collect(Collectors.joining("~,~", "[~", "~]"));
      case 2 ->
          Stream.generate(() -> "\"ключ\"~:~" + value(depth - 1))
              .limit(count)
              .collect(Collectors.joining("~,~", "{~", "~}"));
      default -> SCALARS.get(random.nextInt(SCALARS.size()));
    };
  }
}
