package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.api.ApiClient.assertProblem;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.textspool.testing.TestQueue;

/** Who may do what, and how mistakes are answered, on every host. */
interface AccessContract extends Host {
  @Test
  default void itIsClosedWithoutCredentialsAndAReaderChangesNothing() throws Exception {
    assertThat(api().call(null, "status", null).statusCode()).isEqualTo(401);
    assertThat(api().call(null, "executions", "").statusCode()).isEqualTo(401);
    assertThat(api().call("stranger", "status", null).statusCode()).isEqualTo(401);
    assertProblem(api().call("reader", "executions", ""), 403);
    assertProblem(api().call("reader", "messages/drop", "{'all':true}"), 403);
    assertThat(api().get("status").getBoolean("mayOperate")).isFalse();
  }

  @Test
  default void anotherSitesPageCannotOperateIt() throws Exception {
    assertProblem(api().call("operator", "executions", "", "Sec-Fetch-Site", "cross-site"), 403);
    assertProblem(api().call("operator", "executions", "", "Sec-Fetch-Site", "same-site"), 403);
    assertProblem(api().call("operator", "executions", "", "Origin", "http://other.invalid"), 403);
    assertThat(
            api()
                .call(
                    "operator",
                    "messages/retry",
                    "{'all':true}",
                    "Origin",
                    api().base().replaceFirst("(//[^/]+)/.*", "$1"))
                .statusCode())
        .isEqualTo(200);
  }

  @Test
  default void mistakesGetProblemJson() throws Exception {
    assertProblem(api().call("operator", "executions", "{"), 400);
    assertProblem(api().call("operator", "messages", "{'to':'1'}"), 400);
    assertProblem(api().call("operator", "messages/drop", "{'nmae':'a'}"), 400);
    assertProblem(api().call("operator", "messages/drop", ""), 400);
    assertProblem(api().call("reader", "executions/99999", null), 404);
    assertProblem(api().call("reader", "nothing", null), 404);
  }

  @Test
  default void aMessageIsTakenHeldRetriedSentAndFound() throws Exception {
    String id = api().post("messages", "{'to':'" + ANN + "','text':'Łódź 😍'}").getString("id");
    api().post("messages/hold", "{'name':'" + id + "'}");
    assertThat(api().get("messages?state=held").getInt("total")).isEqualTo(1);
    assertThat(api().call("reader", "metrics", null).body()).contains("state=\"held\"} 1");
    assertProblem(
        api().call("operator", "messages/retry", "{'state':'held','gateway':'a b'}"), 400);
    assertProblem(
        api().call("operator", "messages/drop", "{'state':'held','gateway':'default'}"), 400);
    assertProblem(api().call("operator", "messages/drop", "{'name':[],'all':true}"), 400);
    assertThat(
            api()
                .post("messages/retry", "{'state':'held','gateway':'default'}")
                .getString("gateway"))
        .isEqualTo("default");
    sendAll();
    assertThat(gateway().requests())
        .singleElement()
        .satisfies(
            request ->
                assertThat(request.fields())
                    .containsEntry("id", id)
                    .containsEntry("text", "Łódź 😍"));
    assertThat(api().get("messages?state=sent&to=%2B12025550101").getInt("total")).isEqualTo(1);
    assertThat(api().get("messages/" + id).getJsonArray("events").getValuesAs(JsonObject.class))
        .extracting(event -> event.getString("event") + " " + event.getString("by", ""))
        .containsExactlyInAnyOrder("held operator", "retried operator", "sent ")
        .containsSubsequence("held operator", "retried operator");
  }

  @Test
  default void aSenderOnlyQueuesAndSeesItsOwnAlsoOnceTheyAreSent() throws Exception {
    String message = TestQueue.json(ANN, "hello");
    String own = ApiClient.success(api().call("sender", "messages", message)).getString("id");
    String other = api().post("messages", message).getString("id");
    sendAll();
    assertThat(api().call("sender", "messages/" + own, null).body()).contains("\"sent\"");
    assertProblem(api().call("sender", "messages/" + other, null), 404);
    for (String route :
        List.of("status", "metrics", "find?q=1", "executions", "/", "messages/a.json")) {
      assertProblem(api().call("sender", route, null), 403);
    }
    for (String route : List.of("messages/drop", "messages;a=b/drop", "executions")) {
      assertProblem(api().call("sender", route, "{'all':true}"), 403);
    }
    assertProblem(api().call("reader", "messages", message), 403);
    assertProblem(api().call("sender", "messages", message, "Sec-Fetch-Site", "cross-site"), 403);
    assertThat(api().get("messages?state=sent&to=" + ANN).getInt("total")).isEqualTo(2);
  }

  @Test
  default void onlyHealthIsOpenAndThePageComesWithItsHeaders() throws Exception {
    for (String route : List.of("/health/live", "/health/ready")) {
      assertThat(ApiClient.success(api().call(null, route, null)).getString("status"))
          .isEqualTo("UP");
    }
    for (String route : List.of("/", "/page.js", "openapi.json", "/health/other")) {
      assertThat(api().call(null, route, null).statusCode()).as(route).isEqualTo(401);
    }
    HttpResponse<String> page = api().call("reader", "/", null);
    assertThat(page.body()).contains("<title>textspool");
    assertThat(page.headers().firstValue("Content-Security-Policy")).isPresent();
    assertThat(
            api()
                .call("reader", "/page.js", null)
                .headers()
                .firstValue("Content-Type")
                .orElseThrow())
        .contains("javascript");
    assertProblem(api().call("reader", "/nothing", null), 404);
    assertThat(api().get("openapi.json")).containsKey("paths");

    set("queue", queue() + "/gone");
    HttpResponse<String> ready = api().call(null, "/health/ready", null);
    assertThat(ready.statusCode()).isEqualTo(503);
    assertThat(ready.body()).contains("DOWN").doesNotContain("gone");
  }
}
