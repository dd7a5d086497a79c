package org.textspool.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.spool.Enqueuer;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

/** Files from the tools that people already have, and from our own. */
class RealToolsTest extends Scene {
  @ParameterizedTest
  @ValueSource(strings = {"smsbackup", "unicode"})
  void whatGammuInjectsArrives(String format) throws Exception {
    Path inject = Programs.require("gammu-smsd-inject");
    Path config =
        Files.writeString(
            folder.resolve("smsdrc"),
            """
            [gammu]
            model = dummy
            connection = none
            device = %1$s
            [smsd]
            service = files
            logfile = /dev/null
            outboxpath = %2$s/
            outboxformat = %3$s
            """
                .formatted(folder, queue, format.equals("smsbackup") ? "detail" : format));
    Map<String, String> texts =
        new HashMap<>(Map.of("Pump 3 is down: 5€ {a}", "", "Насос 3 стоит 😍", "-unicode"));
    if (format.equals("smsbackup")) {
      texts.put("Three parts. ".repeat(30) + "End", "-len 400");
      texts.put("ж".repeat(66) + "🚀" + "ж".repeat(66), "-unicode -len 400");
    }
    for (Map.Entry<String, String> text : texts.entrySet()) {
      shell(
          "%s -c %s TEXT %s %s -text '%s'"
              .formatted(inject, config, ANN, text.getValue(), text.getKey()));
    }
    drainer.run();
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts.keySet());
    assertThat(gateway.requests()).allMatch(request -> request.to().equals(ANN));
  }

  @Test
  void whatSendsmsOfSmsToolsWritesArrives() throws Exception {
    String original =
        Files.readString(Programs.require("/usr/share/doc/smstools/examples/scripts/sendsms"));
    // Its spool folder and its daemon's group are fixed in the script.
    Path sendsms =
        Files.writeString(
            folder.resolve("sendsms"),
            original
                .replace("/var/spool/sms/outgoing", queue.toString())
                .replace("smsd_group=\"smsd\"", "smsd_group=no-such"));
    List<String> texts = List.of("Pump 3 is down", "Café €5", "Насос 3 стоит");
    for (String text : texts) {
      shell("bash %s 12025550101 '%s'".formatted(sendsms, text));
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

  /** Through a file, so that this JVM's locale plays no part. */
  private void shell(String command) throws Exception {
    Programs.run("sh", Files.writeString(folder.resolve("command"), "LC_ALL=C.UTF-8 " + command));
  }
}
