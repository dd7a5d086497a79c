package org.textspool.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SegmentsTest {
  static Stream<Arguments> vectors() {
    return Stream.of(
        arguments("Your parcel is at locker 12.", false, List.of(28)),
        arguments("k".repeat(160), false, List.of(160)),
        arguments("k".repeat(161), false, List.of(153, 8)),
        arguments("k".repeat(306), false, List.of(153, 153)),
        arguments("k".repeat(307), false, List.of(153, 153, 1)),
        arguments("k".repeat(158) + "€", false, List.of(160)),
        arguments("k".repeat(159) + "€", false, List.of(153, 8)),
        arguments("k".repeat(152) + "{" + "k".repeat(152), false, List.of(152, 153, 1)),
        arguments("Käse für Søren: £5 @ café", false, List.of(25)),
        arguments("Reçu 42", true, List.of(7)),
        arguments("It’s ready", true, List.of(10)),
        arguments("ж".repeat(70), true, List.of(70)),
        arguments("ж".repeat(71), true, List.of(67, 4)),
        arguments("🚀".repeat(35), true, List.of(70)),
        arguments("ж".repeat(66) + "🚀" + "ж".repeat(66), true, List.of(66, 67, 1)));
  }

  @ParameterizedTest
  @MethodSource("vectors")
  void aTextIsCutAsHandsetsCutIt(String text, boolean unicode, List<Integer> sizes) {
    assertThat(Segments.of(text).unicode()).isEqualTo(unicode);
    assertThat(Segments.of(text).sizes()).isEqualTo(sizes);
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.oneOf(Arbitraries.of("k", "€", "{"), Arbitraries.just("k"))
        .list()
        .ofMaxSize(600)
        .map(pieces -> String.join("", pieces))
        .flatMap(gsm -> Arbitraries.of(gsm, gsm.replace("€", "🚀"), gsm.replace("{", "ж")));
  }

  @Property(seed = "1")
  void noPartOverflowsOrSplitsAPair(@ForAll("texts") String text) {
    List<String> parts = Segments.of(text).parts();
    boolean unicode = text.contains("🚀") || text.contains("ж");
    int room = parts.size() == 1 ? (unicode ? 70 : 160) : (unicode ? 67 : 153);
    assertThat(String.join("", parts)).isEqualTo(text);
    for (String part : parts) {
      assertThat((unicode ? part : part.replaceAll("[€{]", "..")).length())
          .isLessThanOrEqualTo(room);
      assertThat(UTF_8.newEncoder().canEncode(part)).isTrue();
    }
  }
}
