package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.api.ApiClient.assertProblem;
import static org.textspool.api.ApiClient.success;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.textspool.policy.Validator;
import org.textspool.settings.SettingsException;

class TeamsTest extends TeamScene {
  private static final String LATER = ", 'sendAt': '2099-01-01T00:00Z'";
  private static final String ALERT =
      "{'status': 'firing', 'groupKey': 'g', 'alerts': [{'status': 'firing', 'labels':"
          + " {'alertname': 'Disk'}}]}";

  @Test
  void whatComesOverHttpBelongsToTheUsersTeamWhateverItSays() throws Exception {
    post("till", ANN, "a", ", 'team': 'clinic'");
    success(
        api.call(
            "till",
            "messages",
            "[{'to': ['%s', '%s'], 'text': 'b', 'Team': 'clinic'}]".formatted(ANN, BOB)));
    success(api.call("till", "alerts?to=" + ANN, ALERT));
    success(api.call("shop", "imports", "to,text,team\n" + ANN + ",c,clinic\n"));
    String sendsms =
        "/cgi-bin/sendsms?username=till&password=%s&to=%%2B12025550101&text=d"
            .formatted(passwords.get("till"));
    assertThat(api.call("clinic", sendsms, null).statusCode()).isEqualTo(202);
    assertThat(
            api.call(
                    "app",
                    "messages",
                    "{'to': '%s', 'text': 'e', 'team': 'the clinic'}".formatted(ANN))
                .body())
        .contains("is ignored");
    success(api.call("root", "messages?team=shop", "{'to': '%s', 'text': 'f'}".formatted(ANN)));

    assertThat(
            List.of(
                total("shop", "messages"), total("clinic", "messages"), total("root", "messages")))
        .containsExactly(7, 0, 8);
    assertThat(get("shop", "session").getString("team")).isEqualTo("shop");
  }

  @Test
  void keysRepeatsAndImportsAreEachTeamsOwn() throws Exception {
    for (String user : List.of("shop", "clinic", "root", "shop")) {
      post(user, ANN, "keyed " + user, ", 'dedupKey': '17'");
      post(user, BOB, "the same words", "");
      success(
          api.call(
              user,
              "messages",
              "{'to': '%s', 'text': 'once %s'}".formatted(ANN, user),
              "Idempotency-Key",
              "1"));
    }
    String sheet = "to,text\n" + BOB + ",sheet\n";
    success(api.call("shop", "imports", sheet));
    success(api.call("clinic", "imports", sheet));
    assertProblem(api.call("shop", "imports", sheet), 400);
    drainer.set("repeat-window", "1h").set("ordered", "true").run();

    assertThat(gateway.texts())
        .containsExactlyInAnyOrder(
            "keyed shop",
            "keyed clinic",
            "keyed root",
            "the same words",
            "the same words",
            "the same words",
            "once shop",
            "once clinic",
            "once root",
            "sheet",
            "sheet");
  }

  @Test
  void anOptOutHoldsForAllAndTellsNoTeamOfAnother() throws Exception {
    success(
        api.call(
            "clinic", "opt-outs", "{'number': '%s', 'reason': 'left the ward'}".formatted(ANN)));
    assertThat(success(api.call("shop", "opt-outs", "{'number': '%s'}".formatted(ANN))))
        .containsOnlyKeys("number");
    String preview = api.call("shop", "preview", "{'to': '%s', 'text': 'a'}".formatted(ANN)).body();
    post("till", ANN, "a", "");
    drainer.run();

    assertThat(preview).contains(Validator.OPTED_OUT);
    assertThat(gateway.texts()).isEmpty();
    assertThat(total("shop", "messages?state=failed")).isOne();
  }

  @Test
  void aSenderListsAndCancelsOnlyWhatItQueued() throws Exception {
    String gone = post("till", ANN, "gone", "");
    post("till", ANN, "gone too", "");
    post("web", ANN, "not the same sender", "");
    drainer.run();
    String own = post("till", ANN, "own", LATER);
    String other = post("web", ANN, "other", LATER);

    assertThat(api.call("till", "messages", null).body()).contains(own).doesNotContain(other);
    JsonObject second = get("till", "messages?state=sent&limit=1&offset=1");
    assertThat(second.getInt("total")).isEqualTo(2);
    assertThat(second.getJsonArray("events").getJsonObject(0).getString("id")).isEqualTo(gone);
    assertThat(get("app", "messages?to=" + ANN)).containsOnlyKeys("total", "messages");
    assertProblem(api.send("DELETE", "till", "messages/" + other, null), 404);
    assertProblem(api.send("DELETE", "clinic", "messages/" + other, null), 404);
    assertThat(assertProblem(api.send("DELETE", "till", "messages/" + gone, null), 409))
        .endsWith("sent");
    success(api.send("DELETE", "till", "messages/" + own, null));
    assertThat(assertProblem(api.send("DELETE", "till", "messages/" + own, null), 409))
        .endsWith("dropped");
    assertThat(queue.waiting()).singleElement().asString().contains(other);
    success(api.send("DELETE", "shop", "messages/" + other, null));
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void aTeamsHookHearsOnlyOfThatTeamAlsoInItsBacklog() throws Exception {
    Path heard = folder.resolve("heard");
    drainer.set("hook.log.command", "false").set("hook-wait", "0");
    post("clinic", BOB, "before", "");
    post("shop", ANN, "before", "");
    drainer.run();
    post("clinic", BOB, "after", "");
    post("root", BOB, "after", "");
    queue.put("bad.json", "{\"team\": \"Shop\", \"to\": \"nobody\", \"text\": \"a\"}");
    success(api.call("root", "opt-outs", "{'number': '+12025550103'}"));
    drainer.clock.advance("1h");
    drainer
        .set("hook.log.command", "sh -c 'cat >>" + heard + "; echo >>" + heard + "'")
        .set("hook.log.team", "shop")
        .unset("hook-wait")
        .run();

    assertThat(Files.readAllLines(heard).stream().filter(line -> !line.isBlank()))
        .hasSize(2)
        .allMatch(line -> line.contains("\"team\":\"shop\""));
  }

  @Test
  void alertsOfTwoTeamsNeverShareADigest() throws Exception {
    drainer.set("recipient-rate", "1/h");
    post("root", ANN, "first", "");
    drainer.run();
    for (String team : List.of("shop", "clinic")) {
      post(team, ANN, team + " one", ", 'alertKey': 'one'");
      post(team, ANN, team + " two", ", 'alertKey': 'two'");
    }
    drainer.run();
    for (int hour = 1; hour <= 2; hour++) {
      drainer.clock.advance("61m");
      drainer.run();
      assertThat(gateway.texts()).hasSize(1 + hour);
    }

    assertThat(gateway.texts()).noneMatch(text -> text.contains("shop") && text.contains("clinic"));
    assertThat(String.join(" ", gateway.texts()))
        .contains("shop one", "shop two", "clinic one", "clinic two");
  }

  @Test
  void theCommandsTakeATeam() throws Exception {
    for (String team : List.of("Shop", "clinic")) {
      cli.run(on("enqueue"), "--team", team, "--to", ANN, "--text", "for " + team).expect(0);
    }
    assertThat(cli.run(on("list"), "--team", "shop").out())
        .contains("\"team\":\"shop\"")
        .doesNotContain("clinic");
    assertThat(cli.run(on("find"), "--team", "shop", ANN).out())
        .contains("Shop")
        .doesNotContain("clinic");
    assertThat(cli.run(on("hold"), "--team", "shop").count("done")).isOne();
    assertThat(cli.run(on("events"), "--team", "clinic").out()).isEmpty();
    assertThat(
            cli.run(on("status"), "--team", "clinic").json().getJsonObject("counts").getInt("held"))
        .isZero();
    for (String wrong : List.of("", "a b")) {
      assertThat(cli.run(on("drop"), "--team", wrong, "--yes").expect(2).err())
          .contains("cannot be a team");
      assertThat(cli.run(on("enqueue"), "--team", wrong, "--to", ANN, "--text", "a").err())
          .contains("cannot be a team");
    }
    assertThat(queue.waiting()).hasSize(1);
  }

  @Test
  void aNewPasswordKeepsTheRoleAndTheTeam() throws Exception {
    passwords.put(
        "ann",
        cli.run("user", "add", "ann", "--role", "reader", "--team", "Shop", "--queue", queue)
            .out()
            .strip());
    String renewed = cli.run("user", "password", "ann", "--queue", queue).expect(0).out().strip();

    assertProblem(api.call("ann", "session", null), 401);
    passwords.put("ann", renewed);
    assertThat(get("ann", "session").toString())
        .contains("\"team\":\"shop\"", "\"mayOperate\":false");
    assertThat(cli.run("user", "list", "--queue", queue).out())
        .containsPattern("ann +reader +shop");
    assertThat(cli.run("user", "password", "nobody", "--queue", queue).err())
        .contains("no user is named");
  }

  @Test
  void aServersUsersHaveTheirTeamsFromTheSettings() {
    Backend backend = new Backend(drainer::wiring);
    drainer.set("user-teams", "Ann:shop, bob@example.org : Clinic");
    assertThat(Stream.of("ANN", "bob@example.org", "root").map(name -> backend.teamOf(() -> name)))
        .containsExactly("shop", "clinic", "");
    drainer.set("user-teams", "ann:shop,bob");
    assertThatThrownBy(() -> backend.teamOf(() -> "bob")).isInstanceOf(SettingsException.class);
  }
}
