package org.textspool.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.net.URLDecoder;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.format.RealTools;
import org.textspool.testing.Scene;

/** The whole way of someone who moves from smstools or Gammu, with no part replaced. */
@Tag("slow")
class RealToolsThroughKannelTest extends Scene {
  private static final String LONG_TEXT_READER = "+12025550102";

  @Test
  void whatSendsmsAndGammuWriteReachesTheCentreIntact() throws Exception {
    RealTools tools = new RealTools(folder, queue.root());
    String threeParts = "0123456789".repeat(35);
    tools.sendsms("12025550101", "Tür öffnen, café €5");
    tools.sendsms("12025550101", "Насос 3 стоит");
    tools.inject("detail", ANN, "", "Pump 3: 10% & {a}");
    tools.inject("unicode", ANN, "-unicode", "Пуск 🚀");
    tools.inject("detail", LONG_TEXT_READER, "-len 400", threeParts);

    try (Kannel kannel = new Kannel(folder)) {
      kannel.start();
      kannel.connectCentre();
      cli.set("TEXTSPOOL_USERNAME", "spool")
          .set("TEXTSPOOL_PASSWORD", "s3cret")
          .run(
              on("run"),
              List.of("--gateway", "kannel", "--url", kannel.url()),
              List.of("--from", "Shop", "--max-segments", 3, "--settle", 0))
          .expect(0);
      List<Kannel.Part> parts = kannel.awaitParts(7);
      assertThat(textsFor(ANN, parts))
          .containsExactlyInAnyOrder(
              "Tür öffnen, café €5", "Насос 3 стоит", "Pump 3: 10% & {a}", "Пуск 🚀");
      assertThat(String.join("", textsFor(LONG_TEXT_READER, parts))).isEqualTo(threeParts);
    }
    assertThat(queue.waiting()).isEmpty();
  }

  private static List<String> textsFor(String to, List<Kannel.Part> parts) {
    return parts.stream()
        .filter(part -> part.to().equals(to))
        .map(RealToolsThroughKannelTest::text)
        .toList();
  }

  private static String text(Kannel.Part part) {
    if (part.kind().equals("text")) {
      return part.payload();
    }
    return new String(
        URLDecoder.decode(part.payload(), ISO_8859_1).getBytes(ISO_8859_1),
        part.kind().equals("ucs-2") ? UTF_16BE : UTF_8);
  }
}
