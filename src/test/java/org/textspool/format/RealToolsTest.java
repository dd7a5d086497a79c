package org.textspool.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.spool.Enqueuer;
import org.textspool.testing.Scene;

/** Files from the tools that people already have, and from our own. */
@Tag("slow")
class RealToolsTest extends Scene {
  @ParameterizedTest
  @ValueSource(strings = {"detail", "unicode"})
  void whatGammuInjectsArrives(String format) throws Exception {
    Map<String, String> texts =
        new HashMap<>(Map.of("Pump 3 is down: 5€ {a}", "", "Насос 3 стоит 😍", "-unicode"));
    if (format.equals("detail")) {
      texts.put("Three parts. ".repeat(30) + "End", "-len 400");
      texts.put("ж".repeat(66) + "🚀" + "ж".repeat(66), "-unicode -len 400");
    }
    for (Map.Entry<String, String> text : texts.entrySet()) {
      tools().inject(format, ANN, text.getValue(), text.getKey());
    }
    drainer.run();
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts.keySet());
    assertThat(gateway.requests()).allMatch(request -> request.to().equals(ANN));
  }

  @Test
  void whatSendsmsOfSmsToolsWritesArrives() throws Exception {
    List<String> texts = List.of("Pump 3 is down", "Café €5", "Насос 3 стоит");
    for (String text : texts) {
      tools().sendsms("12025550101", text);
    }
    drainer.run();
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
    assertThat(gateway.requests()).allMatch(request -> request.to().equals(ANN));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anyTextSurvivesEnqueueAndRun(boolean post) throws Exception {
    Random random = new Random(1);
    int[] awkward =
        " \n\r\t\"\\%+&=#{}$\u0001\u007f\u0085\u2028\uFEFF\uFFFD".codePoints().toArray();
    Enqueuer producer = new Enqueuer(queue.root(), drainer.clock);
    List<String> texts = new ArrayList<>();
    while (texts.size() < 300) {
      int[] points =
          IntStream.generate(
                  () ->
                      random.nextBoolean()
                          ? awkward[random.nextInt(awkward.length)]
                          : 1 + random.nextInt(random.nextBoolean() ? 0xD7FF : 0x10FFFF))
              .filter(point -> Character.getType(point) != Character.SURROGATE)
              .limit(1 + random.nextInt(60))
              .toArray();
      String text = new String(points, 0, points.length);
      if (!text.isBlank()) {
        texts.add(text);
        producer.enqueue(drainer.wiring().reader().compose(Map.of("to", ANN, "text", text)));
      }
    }
    drainer.set("url", post ? gateway.url() : gateway.template()).run();
    assertThat(gateway.texts()).isEqualTo(texts);
  }

  private RealTools tools() {
    return new RealTools(folder, queue.root());
  }
}
