package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.net.http.HttpResponse;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.TestQueue;
import org.textspool.util.JsonText;

class ApiIT extends ServerScene {
  @Deployment(testable = false)
  static WebArchive war() {
    return packagedWar();
  }

  @Test
  void itIsClosedWithoutCredentialsAndAReaderChangesNothing() throws Exception {
    assertThat(call(null, "status", null).statusCode()).isEqualTo(401);
    assertThat(call(null, "executions", "").statusCode()).isEqualTo(401);
    assertThat(call("stranger", "status", null).statusCode()).isEqualTo(401);
    assertProblem(call("reader", "executions", ""), 403);
    assertProblem(call("reader", "messages/drop", "{'all':true}"), 403);
    assertThat(get("status").getBoolean("mayOperate")).isFalse();
  }

  @Test
  void anotherSitesPageCannotOperateIt() throws Exception {
    assertProblem(call("operator", "executions", "", "Sec-Fetch-Site", "cross-site"), 403);
    assertProblem(call("operator", "executions", "", "Sec-Fetch-Site", "same-site"), 403);
    assertProblem(call("operator", "executions", "", "Origin", "http://other.invalid"), 403);
    assertThat(
            call("operator", "messages/retry", "{'all':true}", "Origin", "http://" + HOST)
                .statusCode())
        .isEqualTo(200);
  }

  @Test
  void mistakesGetProblemJson() throws Exception {
    for (String body :
        List.of(
            "{'queue':'/tmp'}",
            "{'url':'x'}",
            "{'gateway':'kannel'}",
            "{'history':'off'}",
            "{'workers':0}",
            "{")) {
      assertProblem(call("operator", "executions", body), 400);
    }
    assertProblem(call("operator", "messages", "{'to':'1'}"), 400);
    assertProblem(call("operator", "messages/drop", "{'nmae':'a'}"), 400);
    assertProblem(call("operator", "messages/drop", ""), 400);
    assertProblem(call("reader", "executions/99999", null), 404);
    assertProblem(call("reader", "nothing", null), 404);
    assertProblem(call("operator", route(drain("")) + "/restart", ""), 409);
  }

  @Test
  void aMessageIsTakenHeldRetriedSentAndFound() throws Exception {
    String id = post("messages", "{'to':'" + ANN + "','text':'Łódź 😍'}").getString("id");
    post("messages/hold", "{'name':'" + id + "'}");
    assertThat(get("messages?state=held").getInt("total")).isEqualTo(1);
    assertThat(call("reader", "metrics", null).body()).contains("state=\"held\"} 1");
    assertProblem(call("operator", "messages/retry", "{'state':'held','gateway':'a b'}"), 400);
    assertProblem(call("operator", "messages/drop", "{'state':'held','gateway':'default'}"), 400);
    assertProblem(call("operator", "messages/drop", "{'name':[],'all':true}"), 400);
    assertThat(post("messages/retry", "{'state':'held','gateway':'default'}").getString("gateway"))
        .isEqualTo("default");
    drain("");
    assertThat(gateway.requests())
        .singleElement()
        .satisfies(
            request ->
                assertThat(request.fields())
                    .containsEntry("id", id)
                    .containsEntry("text", "Łódź 😍"));
    assertThat(get("messages?state=sent&to=%2B12025550101").getInt("total")).isEqualTo(1);
    assertThat(get("messages/" + id).getJsonArray("events").getValuesAs(JsonObject.class))
        .extracting(event -> event.getString("event") + " " + event.getString("by", ""))
        .containsExactly("held operator", "retried operator", "sent ");
  }

  @Test
  void thePageShowsTextAsTextAndItsButtonsWork() throws Exception {
    String markup = "<img src=x onerror=alert(1)>";
    queue.put("a.json", TestQueue.json(ANN, markup));
    queue.fill(500);
    gateway.answer(
        request -> request.text().equals(markup) ? Response.of(400, "<b>no</b>") : Response.OK);
    configure("rate=5/s");
    try (Browser browser = new Browser(folder)) {
      browser.open("http://operator:" + PASSWORD + "@" + HOST + "/textspool/");
      browser.click("Drain now");
      await()
          .until(
              () ->
                  browser.text("#messages").contains(markup)
                      && browser.text("#messages").contains("<b>no</b>"));
      assertThat(browser.evaluate("document.querySelectorAll('main img, main b').length"))
          .isEqualTo("0");
      await()
          .until(
              () ->
                  browser.text("#rate").matches("[1-9] a second")
                      && browser.text("#depth").contains("failed1"));
      browser.click("Stop");
      await().until(() -> browser.text("#executions tr").contains("STOPPED"));
      gateway.answer(request -> Response.OK);
      browser.click("Retry");
      await().until(() -> browser.text("#messages").isEmpty());
      configure();
      browser.click("Restart");
      awaitAccepted(501);
      assertThat(gateway.duplicates()).isEmpty();
      assertThat(
              browser.evaluate(
                  "performance.getEntriesByType('resource').every(e => new URL(e.name).host ==="
                      + " location.host)"))
          .isEqualTo("true");
    }
  }

  private static void assertProblem(HttpResponse<String> response, int status) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("application/problem+json");
    assertThat(JsonText.parse(response.body()).orElseThrow().getInt("status")).isEqualTo(status);
  }
}
