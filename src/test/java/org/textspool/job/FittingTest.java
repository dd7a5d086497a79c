package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class FittingTest extends Scene {
  private static final String POLISH = "Łukasz – " + "a".repeat(80);

  @Test
  void onlyATextThatAsksIsCutAndTheHistorySaysSo() throws Exception {
    queue.put(
        "cut.json", "{\"to\":\"%s\",\"text\":\"%s\",\"cut\":true}".formatted(ANN, "a".repeat(900)));
    queue.put("other.json", TestQueue.json(BOB, "b".repeat(900), "cut", "true", "fields", "x"));
    drainer.set("max-segments", "2").run();
    assertThat(gateway.texts()).containsExactly("a".repeat(303) + "...");
    assertThat(queue.history("sent").get(0).getBoolean("cut")).isTrue();
    assertThat(queue.failed()).containsExactly("other.json");
  }

  @Test
  void transliterationComesFirstAndSparesTheCut() throws Exception {
    queue.put("a.json", TestQueue.json(ANN, POLISH));
    drainer.set("max-segments", "1").set("cut", "true").set("transliterate", "all").run();
    assertThat(gateway.texts()).containsExactly("Lukasz - " + "a".repeat(80));
    assertThat(queue.history("sent").get(0).getString("transliterated")).isEqualTo("all");
    assertThat(queue.history("sent").get(0)).doesNotContainKey("cut");
  }

  @ParameterizedTest
  @CsvSource({"all,off", "off,all"})
  void anIdKeepsItsTextThroughHoldingAndNewSettings(String before, String after) throws Exception {
    queue.put("a.json", TestQueue.json(ANN, POLISH));
    gateway.answer(request -> Response.CUT);
    drainer.set("in-doubt", "hold").set("transliterate", before).run();
    gateway.answer(request -> Response.OK);
    cli.run(on("retry"), "--held").expect(0);
    drainer.set("transliterate", after).run();
    assertThat(gateway.requests())
        .hasSize(2)
        .extracting(FakeGateway.Seen::body)
        .containsOnly(gateway.requests().get(0).body());
  }

  @Test
  void aMessageThatFailedAsTooLongIsCutWhenRetried() throws Exception {
    queue.put("a.json", TestQueue.json(ANN, "a".repeat(200)));
    drainer.set("max-segments", "1").run();
    cli.run(on("retry"), "--failed").expect(0);
    drainer.set("cut", "true").run();
    assertThat(gateway.texts()).containsExactly("a".repeat(157) + "...");
  }

  @Test
  void fieldsAreEscapedForTheirPlaceAndAMissingOneFailsByName() throws Exception {
    String odd = "a&b=\"ż\"";
    cli.run(on("enqueue"), "--to", ANN, "--text", "x", "--ref", "r 1", "--field", "dlt=" + odd)
        .expect(0);
    queue.put(
        "number.json",
        "{\"to\":\"%s\",\"text\":\"y\",\"fields\":{\"dlt\":1107160000000012345}}".formatted(BOB));
    queue.add("none", BOB);
    queue.put(
        "header.json",
        "{\"to\":\"%s\",\"text\":\"z\",\"ref\":\"a\\nb\",\"fields\":{\"dlt\":1}}".formatted(BOB));
    drainer
        .set("url", gateway.template() + "&dlt={field.dlt}")
        .set("headers", "X-Ref: {ref}")
        .run();
    assertThat(gateway.requests())
        .extracting(request -> request.fields().get("dlt") + "|" + request.header("X-Ref"))
        .containsExactlyInAnyOrder(odd + "|r 1", "1107160000000012345|");
    assertThat(queue.reasonOf("failed/none.json")).contains("{field.dlt}");
    assertThat(queue.reasonOf("failed/header.json")).contains("X-Ref");
  }
}
