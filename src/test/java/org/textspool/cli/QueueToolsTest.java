package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;

class QueueToolsTest extends Scene {
  @BeforeEach
  void runAMix() throws Exception {
    queue.add("sent", ANN, "ref", "order-1");
    queue.add("bad", BOB);
    queue.add("worse", BOB);
    queue.add("slow", BOB);
    queue.add("later", BOB, "sendAt", "2999-01-01T00:00:00Z");
    gateway.answer(
        request ->
            request.to().equals(ANN)
                ? Response.OK
                : Response.of(request.text().equals("slow") ? 408 : 400, "no \"way\""));
    drainer.set("backoff", "1h").run();
    queue.add("new", ANN);
  }

  @Test
  void statusCountsAndExplains() throws Exception {
    JsonObject status = cli.run(on("status")).expect(0).json();
    assertThat(status.getJsonObject("counts"))
        .hasToString(
            "{\"waiting\":1,\"scheduled\":1,\"deferred\":1,\"sending\":0,\"failed\":2,\"held\":0}");
    assertThat(status.getString("diagnosis")).contains("nothing is draining");
    assertThat(status.getJsonArray("reasons").getJsonObject(0).getInt("count")).isEqualTo(2);
    assertThat(status).containsKeys("lastSuccess", "nextDue");
    assertThat(cli.run("status", "--queue", queue).expect(0).out()).contains("2 failed: HTTP 400");
    assertThat(cli.run("status", "--queue", queue, "--prometheus").expect(0).out().lines())
        .contains(
            "textspool_messages{queue=\"" + queue + "\",state=\"failed\"} 2",
            "textspool_sent_total{queue=\"" + queue + "\"} 1",
            "# TYPE textspool_sent_total counter")
        .allMatch(line -> line.matches("# (HELP|TYPE) \\w+ .+|\\w+\\{.*} [0-9.]+"));
  }

  @Test
  void listAndShowAnswerWhoGotWhat() throws Exception {
    assertThat(
            cli.run(on("list"), "--sent", "--to", "+1 (202) 555-0101")
                .expect(0)
                .json()
                .getJsonArray("events"))
        .singleElement()
        .asString()
        .contains("order-1", "\"gatewayId\":\"g1\"");
    assertThat(cli.run(on("list"), "--sent", "--to", BOB).count("total")).isZero();
    assertThat(cli.run(on("list"), "--failed", "--reason", "WAY").count("total")).isEqualTo(2);
    assertThat(cli.run("list", "--queue", queue, "--limit", 2).expect(0).out())
        .contains("bad.json", "worse.json", "2 of 5");
    assertThat(
            cli.run(on("show"), "slow.json")
                .expect(0)
                .json()
                .getJsonArray("events")
                .getValuesAs(JsonObject.class))
        .extracting(event -> event.getString("event"))
        .containsExactly("fault", "fault", "fault", "deferred");
    cli.run(on("show"), "nothing.json").expect(2);
  }

  @Test
  void droppingSeveralNeedsAYesAndIsRecordedWithWhoDidIt() throws Exception {
    cli.run(on("drop")).expect(2);
    assertThat(cli.run(on("drop"), "--failed").expect(2).err()).contains("--yes");
    assertThat(queue.failed()).hasSize(2);
    cli.set("SUDO_USER", "on-call").run(on("drop"), "--failed", "--yes").expect(0);
    assertThat(queue.root().resolve("failed")).isEmptyDirectory();
    assertThat(queue.history("dropped"))
        .hasSize(2)
        .allMatch(event -> event.getString("by").startsWith("on-call as "));
  }
}
