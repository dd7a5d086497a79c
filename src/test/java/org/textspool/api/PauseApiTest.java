package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.api.ApiClient.assertProblem;
import static org.textspool.api.ApiClient.success;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.textspool.testing.TestQueue;

class PauseApiTest extends TeamScene {
  @Test
  void intakeGoesOnAndEveryTeamSeesThePauseButNotItsReason() throws Exception {
    success(api.call("root", "pause", "{'reason': 'the clinic asked'}"));
    post("shop", TestQueue.ANN, "hello", "");

    assertThat(drainer.run().counts().waiting()).isEqualTo(1);
    assertThat(get("root", "status").getString("diagnosis")).contains("by root", "clinic asked");
    assertThat(get("shop", "status").toString()).contains("was paused").doesNotContain("clinic");
    assertThat(api.call("shop", "metrics", null).body()).containsPattern("textspool_paused.* 1");
    assertProblem(api.send("DELETE", "shop", "pause", null), 403);
    assertProblem(api.call("app", "pause", "{}"), 403);

    success(api.send("DELETE", "root", "pause", null));
    assertThat(drainer.run().counts().sent()).isEqualTo(1);
  }

  @Test
  void aTeamPausesOnlyItselfAndCannotEndWhatWasSetForIt() throws Exception {
    success(api.call("shop", "pause", "{'reason': 'typo'}"));
    assertThat(get("root", "status").getString("diagnosis")).startsWith("team shop was paused");
    assertThat(get("clinic", "status").getJsonArray("paused")).isEmpty();
    assertProblem(api.call("shop", "pause", "{'team': 'clinic'}"), 403);
    assertThat(success(api.send("DELETE", "shop", "pause", null)).getBoolean("changed")).isTrue();

    success(api.call("shop", "pause", "{}"));
    success(api.call("root", "pause?team=shop", "{}"));
    success(api.call("shop", "pause", "{'reason': 'mine again'}"));
    assertProblem(api.send("DELETE", "shop", "pause", null), 403);
    assertThat(success(api.send("DELETE", "root", "pause", "{'team': 'shop'}")).get("paused"))
        .hasToString("[]");
  }

  @Test
  void badInputPausesNothing() throws Exception {
    for (String body :
        List.of(
            "{'gatway': 'main'}",
            "{'gateway': ''}",
            "{'team': ''}",
            "{'team': 7}",
            "[]",
            "{'reason': '" + "x".repeat(501) + "'}")) {
      assertProblem(api.call("root", "pause", body), 400);
    }
    assertThat(get("root", "status").getJsonArray("paused")).isEmpty();
  }

  @Test
  void aTeamsLimitIsNamedAtIntake() throws Exception {
    server.set("team.shop.max-priority", "normal");
    String urgent = "{'to': '" + TestQueue.ANN + "', 'text': 'x', 'priority': 'high'}";

    assertThat(assertProblem(api.call("till", "messages", urgent), 400))
        .contains("team.shop.max-priority");
    success(api.call("clinic", "messages", urgent));
  }
}
