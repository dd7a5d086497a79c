package org.textspool.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.net.URLDecoder;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.job.Report;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

@Tag("slow")
class KannelTest extends Scene {
  private Kannel kannel;

  @BeforeEach
  void startKannel() throws IOException {
    kannel = new Kannel(folder);
    kannel.start();
    drainer
        .set("gateway", "kannel")
        .set("url", kannel.url())
        .set("from", "Shop")
        .set("username", "spool")
        .set("password", "s3cret");
  }

  @AfterEach
  void stopKannel() {
    kannel.close();
  }

  @Test
  void aThousandFilesGoByTheUrlTemplateOnceEach() throws Exception {
    kannel.connectCentre();
    List<String> texts = queue.fill(1000);
    cli.run(
            on("run"),
            "--workers",
            8,
            "--url",
            kannel.url()
                + "/cgi-bin/sendsms?username=spool&password=s3cret&from=Shop&to={to}&text={text}")
        .expect(0);
    assertThat(kannel.awaitParts(1000))
        .extracting(Kannel.Part::payload)
        .containsExactlyInAnyOrderElementsOf(texts);
  }

  @Test
  void theCentreGetsExactlyWhatWasQueued() throws Exception {
    kannel.connectCentre();
    String threeParts = "0123456789".repeat(35);
    List<String> texts = List.of("Käse 5€ + 10% & {x}", "Насос стоит", "Go 🚀", threeParts);
    for (String text : texts) {
      queue.put(texts.indexOf(text) + ".json", TestQueue.json("+44 7700 900123", text));
    }
    assertThat(drainer.set("max-segments", "5").run().counts().sent()).isEqualTo(4);
    List<Kannel.Part> parts = kannel.awaitParts(6);
    assertThat(parts).hasSize(6).allMatch(part -> part.to().equals("+447700900123"));
    assertThat(parts.subList(0, 3)).extracting(KannelTest::text).isEqualTo(texts.subList(0, 3));
    assertThat(parts.stream().skip(3).map(KannelTest::text).collect(Collectors.joining()))
        .isEqualTo(threeParts);
  }

  @Test
  void aWrongPasswordStopsTheRunWithTheQueueIntact() throws Exception {
    queue.fill(5);
    assertThat(drainer.set("password", "wrong").run().problem()).contains("Authorization failed");
    assertThat(queue.waiting()).hasSize(5);
  }

  @Test
  void withItsOnlyLinkStoppedEveryMessageWaitsHoweverOftenItIsRun() throws Exception {
    kannel.connectCentre();
    kannel.stopCentre();
    queue.fill(70);
    for (int run = 0; run < 3; run++) {
      assertThat(drainer.run().problem()).contains("Not routable");
    }
    assertThat(queue.waiting()).hasSize(70);
  }

  @Test
  void aLinkThatIsDownIsSaidInTheSummary() throws Exception {
    queue.add("a", ANN);
    Report report = drainer.run();
    assertThat(report.counts().sent()).isEqualTo(1);
    assertThat(report.notices())
        .singleElement()
        .asString()
        .contains("link to the SMS centre is down");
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
