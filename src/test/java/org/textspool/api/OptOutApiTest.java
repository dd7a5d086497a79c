package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.api.ApiClient.assertProblem;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.textspool.app.UseCases;
import org.textspool.cli.InProcessServer;
import org.textspool.message.IncomingMessage;
import org.textspool.testing.Cli;
import org.textspool.testing.Scene;
import org.textspool.util.JsonText;

class OptOutApiTest extends Scene {
  private InProcessServer server;
  private ApiClient api;

  @BeforeEach
  void listen() throws Exception {
    Map<String, String> passwords = new HashMap<>();
    for (String role : List.of("sender", "reader", "operator")) {
      passwords.put(
          role, cli.run("user", "add", role, "--role", role, "--queue", queue).out().strip());
    }
    server = new InProcessServer(queue.root(), null);
    api = new ApiClient(server.url(), passwords::get);
  }

  @AfterEach
  void stopListening() {
    server.close();
  }

  @Test
  void theCommandAndTheRoutesShareOneListAndTheSameObjects() throws Exception {
    JsonObject ann = api.post("opt-outs", "{'number': '+1 (202) 555-0101', 'reason': 'by phone'}");
    JsonObject bob = optOut("add", "202 555 0102", "--region", "US").expect(0).json();

    assertThat(ann.keySet()).containsExactlyInAnyOrder("number", "since", "source", "reason", "by");
    assertThat(Stream.of("number", "source", "reason", "by").map(ann::getString))
        .containsExactly(ANN, "operator", "by phone", "operator");
    assertThat(api.get("opt-outs")).isEqualTo(optOut("list").json());
    assertThat(api.get("opt-outs").getJsonArray("optOuts")).containsExactly(bob, ann);
    for (String query : List.of("q=" + ANN, "q=555-0101", "offset=1", "q=0012025550101")) {
      assertThat(api.get("opt-outs?" + query).getJsonArray("optOuts")).containsExactly(ann);
    }
    assertThat(api.post("opt-outs", "{'number': '" + ANN + "'}")).isEqualTo(ann);

    ApiClient.success(api.send("DELETE", "operator", "opt-outs/" + BOB, null));
    optOut("remove", ANN).expect(0);
    assertThat(api.get("opt-outs").getInt("total")).isZero();
    assertProblem(api.send("DELETE", "operator", "opt-outs/" + BOB, null), 404);
  }

  @Test
  void possibleStopsAreListedAndDecidedByTheCommandsAndByTheRoutes() throws Exception {
    for (String from : List.of(ANN, BOB, "+12025550103", "ACME")) {
      drainer
          .service()
          .replies()
          .store("main", List.of(IncomingMessage.of(from, from, "", "Stop by \u001b[2J", null)));
    }
    JsonObject all = api.get("opt-outs/review");
    List<String> ids =
        all.getJsonArray("replies").getValuesAs((JsonObject reply) -> reply.getString("id"));
    assertThat(optOut("review").json()).isEqualTo(all);
    assertThat(cli.run("opt-out", "review", "--queue", queue).out())
        .contains("Stop by", ids.get(0))
        .doesNotContain("\u001b");
    assertThat(cli.run("status", "--queue", queue).out()).contains("4 possible STOPs wait");
    assertThat(cli.run("status", "--check", "--queue", queue).expect(1).out())
        .contains("opt-out review");

    String first = "opt-outs/review/" + ids.get(0);
    assertProblem(api.send("POST", "reader", first + "/dismiss", null), 403);
    assertProblem(api.send("POST", "operator", first + "/confirm", null), 400);
    ApiClient.success(api.send("POST", "operator", first + "/dismiss", null));
    assertProblem(api.send("POST", "operator", first + "/dismiss", null), 404);
    optOut("dismiss", ids.get(1)).expect(0);
    JsonObject bob = optOut("confirm", ids.get(2)).expect(0).json();
    JsonObject ann =
        ApiClient.success(
            api.send("POST", "operator", "opt-outs/review/" + ids.get(3) + "/confirm", null));

    assertThat(api.get("opt-outs/all").getJsonArray("optOuts")).containsExactly(ann, bob);
    assertThat(api.get("status").getInt("possibleStops")).isZero();
  }

  @Test
  void theWholeListGoesOutAndComesBackByTheCommandsAndByTheRoutes() throws Exception {
    String numbers = ANN + "\n" + BOB;
    assertProblem(api.send("POST", "reader", "opt-outs/import", numbers), 403);
    assertProblem(api.send("POST", "operator", "opt-outs/import", numbers + "\n555"), 400);
    assertProblem(api.call("sender", "opt-outs/all", null), 403);
    assertThat(api.get("opt-outs/all").getInt("total")).isZero();

    assertThat(api.post("opt-outs/import?reason=old%20%20list", numbers).getInt("added"))
        .isEqualTo(2);
    JsonObject all = api.get("opt-outs/all");
    assertThat(JsonText.parse(optOut("list", "--all").expect(0).out())).contains(all);
    assertThat(all.getJsonArray("optOuts"))
        .hasSameElementsAs(api.get("opt-outs").getJsonArray("optOuts"));

    String table =
        cli.run("opt-out", "list", "--all", "--time-zone", "Asia/Tokyo", "--queue", queue)
            .expect(0)
            .out();
    api.send("DELETE", "operator", "opt-outs/" + ANN, null);
    JsonObject done =
        cli.feed(table.getBytes(UTF_8), "opt-out", on("import"), "-").expect(0).json();
    assertThat(Stream.of("added", "alreadyListed").map(done::getInt)).containsExactly(1, 1);
    assertThat(api.get("opt-outs/all").toString())
        .isEqualTo(all.toString().replaceFirst("\\.[0-9]+Z", "Z"));
  }

  @Test
  void aWrongRequestChangesNothing() throws Exception {
    optOut("add", ANN).expect(0);
    String route = "opt-outs/" + ANN;
    assertProblem(api.send("DELETE", "reader", route, null), 403);
    assertProblem(api.send("DELETE", "operator", route, null, "Sec-Fetch-Site", "cross-site"), 403);
    assertProblem(api.call("sender", "opt-outs", null), 403);
    assertProblem(api.call("sender", "replies", null), 403);
    for (String body : List.of("{}", "{'number': 12025550102}", "{'number': '2025550102'}")) {
      assertProblem(api.call("operator", "opt-outs", body), 400);
    }
    optOut("add", BOB, "--reason", "x".repeat(501)).expect(2);
    assertThat(api.get("opt-outs").getInt("total")).isEqualTo(1);
  }

  @Test
  void repliesComeNewestFirstAndBySender() throws Exception {
    Instant now = drainer.clock.instant();
    new UseCases(drainer.wiring())
        .replies()
        .store(
            "main",
            List.of(
                IncomingMessage.of("1", ANN, "", "second", now.minusSeconds(2)),
                IncomingMessage.of("2", ANN, "", "first", now.minusSeconds(3)),
                IncomingMessage.of("3", BOB, "", ",\"from\":\"" + ANN + "\",", null)));

    assertThat(texts("replies?from=" + ANN)).containsExactly("second", "first");
    assertThat(texts("replies?offset=1&limit=1")).containsExactly("second");
    assertThat(api.get("replies?limit=1").getInt("total")).isEqualTo(3);
    server.set("history-replies", "false");
    assertThat(api.get("replies").getJsonArray("replies").getJsonObject(0).keySet())
        .containsExactlyInAnyOrder("id", "from", "to", "receivedAt", "gateway");
  }

  private List<String> texts(String route) throws Exception {
    return api.get(route)
        .getJsonArray("replies")
        .getValuesAs((JsonObject reply) -> reply.getString("text"));
  }

  private Cli.Result optOut(String verb, Object... more) throws Exception {
    return cli.run("opt-out", on(verb), List.of(more));
  }
}
