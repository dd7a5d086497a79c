package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;

class SeveralRecipientsTest extends Scene {
  private static final String CY = "+12025550103";

  @Test
  void aListAndNumbersReachEachPersonOnceAndABadOneFailsAlone() throws Exception {
    queue.put(
        "page.json",
        """
        {"to": ["OnCall", "+1 202 555 0101", "%s", "+1202"], "text": "Pump 3", "ref": 1.50, "own": {"a": [1, null, true]}}
        """
            .formatted(CY));
    drainer.set("recipients.oncall", ANN + ", " + BOB).run();
    assertThat(gateway.requests())
        .extracting(FakeGateway.Seen::to)
        .containsExactlyInAnyOrder(ANN, BOB, CY);
    assertThat(queue.history("sent"))
        .extracting(line -> line.getString("file") + " " + line.getString("ref"))
        .containsOnly("page.json 1.50");
    assertThat(queue.history("failed"))
        .singleElement()
        .extracting(line -> line.getString("reason"))
        .asString()
        .contains("'+1202'");
    assertThat(queue.everythingStored()).contains("\"own\":{\"a\":[1,null,true]}");
  }

  @Test
  void thePartsKeepTheirPlaceInLineAndTheirSendTime() throws Exception {
    queue.add("first", ANN);
    queue.add("second", "team");
    queue.add("third", ANN);
    queue.add("later", "team", "sendAt", "2999-01-01T00:00Z");
    drainer
        .set("recipients.team", BOB + "," + ANN)
        .set("ordered", "true")
        .set("workers", "3")
        .run();
    assertThat(gateway.requests())
        .filteredOn(request -> request.to().equals(ANN))
        .extracting(FakeGateway.Seen::text)
        .containsExactly("first", "second", "third");
    assertThat(queue.waiting()).containsExactly("later.json", "later.json");
  }

  @Test
  void aFileThatIsYetToBeSplitIsListedAndCountedByTheDryRun() throws Exception {
    queue.put("page.json", "{\"to\":[\"%s\",\"%s\",\"+1202\"],\"text\":\"x\"}".formatted(ANN, BOB));
    assertThat(cli.run(on("list")).expect(0).out()).contains("page.json", "3 recipients", ANN, BOB);
    Cli.Result dry = cli.run(on("run"), "--dry-run", "--url", gateway.url()).expect(3);
    assertThat(dry.count("messages")).isEqualTo(2);
    assertThat(dry.count("unsendable")).isEqualTo(1);
    assertThat(queue.waiting()).containsExactly("page.json");
  }

  @Test
  void anUnknownListFailsByName() throws Exception {
    queue.add("page", "oncal");
    drainer.set("recipients.oncall", ANN).run();
    assertThat(queue.reasonOf("failed/page.json")).contains("recipients.oncal");
  }

  @Test
  void enqueueQueuesAFileForEachGoodRecipient() throws Exception {
    cli.set("TEXTSPOOL_RECIPIENTS_ON_CALL", ANN + "," + BOB);
    Cli.Result result =
        cli.run(on("enqueue"), "--to", "on-call", "--to", "+1202", "--to", CY, "--text", "x")
            .expect(3);
    assertThat(result.json().getJsonArray("messages").getValuesAs(JsonObject.class))
        .extracting(each -> each.getString("to"))
        .containsExactly(ANN, BOB, CY);
    assertThat(result.err()).contains("'+1202'");
    assertThat(queue.waiting()).hasSize(3);
    assertThat(cli.run(on("enqueue"), "--to", ANN, "--text", "x").expect(0).json())
        .containsOnlyKeys("id", "to", "segments");
    cli.run(on("enqueue"), "--to", "+1202", "--to", "+1203", "--text", "x").expect(2);
  }
}
