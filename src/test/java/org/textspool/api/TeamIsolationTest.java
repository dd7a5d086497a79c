package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.api.ApiClient.success;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.textspool.message.IncomingMessage;
import org.textspool.store.Database;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.TestQueue;

/** The clinic has one of everything, and the shop's operator tries every route on it. */
class TeamIsolationTest extends TeamScene {
  /** Any other must refuse a team's user. Add one only with data below that it could give away. */
  private static final Set<String> OPEN =
      Set.of(
          "GET /api/session",
          "GET /api/rate",
          "POST /api/pause",
          "DELETE /api/pause",
          "GET /api/status",
          "GET /api/status/check",
          "GET /api/metrics",
          "GET /api/openapi.json",
          "GET /api/find",
          "GET /api/report",
          "GET /api/events",
          "GET /api/reasons",
          "GET /api/replies",
          "GET /api/messages",
          "POST /api/messages",
          "GET /api/messages/{name}",
          "POST /api/messages/{name}",
          "DELETE /api/messages/{name}",
          "POST /api/alerts",
          "POST /api/preview",
          "POST /api/opt-outs",
          "GET /api/imports",
          "POST /api/imports",
          "POST /api/imports/preview",
          "DELETE /api/imports/{id}",
          "GET /api/hooks",
          "GET /api/hooks/{name}",
          "POST /api/hooks/{name}/resend",
          "POST /api/hooks/{name}/clear");

  private static final List<String> QUERIES =
      List.of(
          "",
          "?state=events",
          "?state=failed",
          "?q=" + ANN,
          "?q=secret",
          "?by=team",
          "?from=" + ANN);
  private static final List<String> LOOKS =
      List.of(
          "messages", "imports", "messages?state=events", "replies", "hooks/log", "report?by=team");

  private final List<String> ids = new ArrayList<>();
  private String importId;

  @BeforeEach
  void fillTheClinic() throws Exception {
    drainer
        .set("history-text", "true")
        .set("hook.log.command", "sh -c 'exit 65'")
        .set("hook.log.team", "clinic");
    gateway.answer(
        request ->
            request.text().contains("refused")
                ? FakeGateway.Response.of(400, "secret reason")
                : FakeGateway.Response.OK);
    ids.add(post("clinic", ANN, "secret result", ", 'ref': 'secret-1'"));
    ids.add(post("clinic", ANN, "secret, refused", ""));
    queue.put("a.json", "{\"team\": \"clinic\", \"to\": \"nobody\", \"text\": \"secret\"}");
    queue.put("b.json", TestQueue.json(ANN, "secret of no team"));
    drainer.run();
    ids.add(post("clinic", ANN, "secret, later", ", 'sendAt': '2099-01-01T00:00Z'"));
    success(api.call("clinic", "imports?replace=secret", "to,text\n"));
    importId =
        success(api.call("clinic", "imports", "to,text\n" + ANN + ",secret row\n"))
            .getString("import");
    success(api.call("clinic", "imports?replace=secret", "to,text\n" + ANN + ",secret campaign\n"));
    drainer
        .service()
        .replies()
        .store(
            "default",
            List.of(
                new IncomingMessage("1", ANN, true, BOB, "secret reply", false, null, null, null)));
    drainer
        .wiring()
        .openStore()
        .database()
        .change(Database.Durability.SYNCED, tx -> tx.update("UPDATE reply SET team = 'clinic'"));
  }

  @Test
  void noRouteShowsOrChangesWhatIsAnotherTeams() throws Exception {
    List<String> before = looksOfTheClinic();
    assertThat(before).allSatisfy(look -> assertThat(look).containsAnyOf("secret", "clinic", ANN));
    Set<String> answered = new TreeSet<>();
    JsonObject paths = get("shop", "openapi.json").getJsonObject("paths");
    for (String path : paths.keySet().stream().filter(each -> each.startsWith("/api/")).toList()) {
      for (String method : paths.getJsonObject(path).keySet()) {
        if (tryOnTheClinic(method.toUpperCase(Locale.ROOT), path)) {
          answered.add(method.toUpperCase(Locale.ROOT) + " " + path);
        }
      }
    }

    assertThat(answered).containsExactlyInAnyOrderElementsOf(OPEN);
    assertThat(looksOfTheClinic()).isEqualTo(before);
  }

  @Test
  void totalsAreEachTeamsOwn() throws Exception {
    JsonObject shop = get("shop", "status");
    assertThat(shop.getJsonObject("counts").values())
        .allMatch(count -> count.toString().equals("0"));
    assertThat(shop.getInt("sent")).isZero();
    assertThat(shop.getJsonArray("hooks")).isEmpty();
    assertThat(shop).doesNotContainKey("lastSuccess");
    assertThat(get("shop", "imports").getJsonArray("imports")).isEmpty();
    assertThat(get("clinic", "imports").getJsonArray("imports")).hasSize(2);
    ApiClient.assertProblem(api.send("DELETE", "shop", "imports/" + importId, null), 400);
    assertThat(get("shop", "report").getInt("sent")).isZero();
    assertThat(
            api.call("shop", "metrics", null)
                .body()
                .lines()
                .filter(line -> line.matches("textspool_(?!build_info|gateway_up).*")))
        .isNotEmpty()
        .allMatch(line -> line.endsWith(" 0.0"));

    JsonObject clinic = get("clinic", "status");
    assertThat(
            Stream.of("waiting", "scheduled", "failed").map(clinic.getJsonObject("counts")::getInt))
        .containsExactly(2, 1, 2);
    assertThat(clinic.getInt("sent")).isOne();
    assertThat(get("root", "status").getInt("sent")).isEqualTo(2);
    assertThat(get("root", "status?team=clinic").getInt("sent")).isOne();
    assertThat(get("root", "report?by=team").getJsonArray("rows").getValuesAs(JsonObject.class))
        .extracting(row -> row.getString("key") + " " + row.getInt("sent"))
        .containsExactly("clinic 1", "none 1");
    for (String name : List.of(importId, "secret")) {
      assertThat(success(api.send("DELETE", "clinic", "imports/" + name, null)).getInt("done"))
          .isOne();
    }
  }

  @Test
  void noOtherSpellingOpensARouteOrAnotherTeam() throws Exception {
    for (String route :
        List.of(
            "/%61pi/check",
            "/api/%63heck",
            "/api/check/",
            "/api/check;a.js",
            "/lib/../api/check",
            "messages?team=clinic",
            "messages?team=shop&team=clinic")) {
      assertThat(api.call("shop", route, null).statusCode()).as(route).isEqualTo(403);
    }
    ApiClient.assertProblem(
        api.call("shop", "messages/drop", "{'team': 'clinic', 'yes': true}"), 403);
    ApiClient.assertProblem(api.call("app", "messages?team=clinic", "{}"), 403);
    ApiClient.assertProblem(api.call("root", "messages?team=%27", null), 400);
    for (String file :
        List.of("/", "/page.js", "/icon.svg", "/views/opt-outs.js", "/style/theme.css")) {
      assertThat(api.call("shop", file, null).statusCode()).as(file).isEqualTo(200);
    }
  }

  /** Answers whether the route is open to the shop. */
  private boolean tryOnTheClinic(String method, String path) throws Exception {
    List<String> names = new ArrayList<>(ids);
    names.addAll(
        List.of(
            "a.json",
            "b.json",
            "secret",
            "log",
            importId,
            ANN,
            "retry",
            "hold",
            "drop",
            "mark-sent"));
    List<String> bodies =
        method.equals("POST")
            ? List.of(
                "{'all': true, 'yes': true}", "{'messages': [{'id': '%s'}]}".formatted(ids.get(2)))
            : Arrays.asList((String) null);
    List<String> routes =
        path.contains("{")
            ? names.stream().map(name -> path.replaceAll("\\{\\w+}", name)).toList()
            : QUERIES.stream().map(query -> path + query).toList();
    boolean open = false;
    for (String route : routes) {
      for (String body : bodies) {
        HttpResponse<String> answer = api.send(method, "shop", route, body);
        assertThat(answer.statusCode()).as(route).isLessThan(500);
        open |= answer.statusCode() != 403;
        if (!path.endsWith("openapi.json")) {
          // An error may repeat the name that it was given.
          assertThat(answer.body().replaceAll("'[^' ]*'", ""))
              .as(route)
              .doesNotContain("secret", "clinic", ANN)
              .doesNotContain(ids);
        }
      }
    }
    return open;
  }

  private List<String> looksOfTheClinic() throws Exception {
    List<String> looks = new ArrayList<>();
    for (String route : LOOKS) {
      looks.add(get("clinic", route).toString().replaceAll("\"oldestSeconds\":\\d+", ""));
    }
    return looks;
  }
}
