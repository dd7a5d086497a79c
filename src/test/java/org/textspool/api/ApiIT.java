package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.api.ApiClient.assertProblem;
import static org.textspool.testing.TestQueue.ANN;

import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.TestQueue;

class ApiIT extends ServerScene implements AccessContract, CallbackContract, IntakeContract {
  @Deployment(testable = false)
  static WebArchive war() {
    return packagedWar();
  }

  @Override
  public ApiClient api() {
    return API;
  }

  @Override
  public TestQueue queue() {
    return queue;
  }

  @Override
  public FakeGateway gateway() {
    return gateway;
  }

  @Override
  public void sendAll() throws Exception {
    drain("");
  }

  @Override
  public void set(String name, String value) throws Exception {
    configure(name + "=" + value);
  }

  @Test
  void aCallerMaySetOnlyHarmlessParameters() throws Exception {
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
    assertProblem(call("operator", route(drain("")) + "/restart", ""), 409);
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
      browser.awaitText("#findings", "1 message has failed", "400");
      assertThat(browser.text("main")).doesNotContain("Drain now", "<b>");
      assertThat(browser.evaluate("document.querySelectorAll('.chart canvas').length"))
          .isEqualTo("1");
      await().until(() -> browser.text("#figures").matches("(?s).*[1-9]\\d* a minute.*"));
      browser.click("Runs");
      browser.click("Stop");
      browser.awaitText("tbody", "stopped");
      gateway.answer(request -> Response.OK);
      browser.click("Overview");
      browser.awaitText("#findings", "Nothing is sending");
      browser.click("Review failed");
      browser.awaitText(".rows", markup);
      browser.click("Retry");
      browser.awaitText("#feedback", "1 message queued again", "Nothing is sending now");
      configure();
      browser.click("Runs");
      browser.click("Restart");
      awaitAccepted(501);
      assertThat(gateway.duplicates()).isEmpty();
      browser.awaitText("tbody", "all sent");
      await().until(() -> get("status").getJsonArray("nodes").isEmpty());
      queue.put("b.json", TestQueue.json("+12", "no such number"));
      run().expect(3);
      browser.awaitText("tbody", "Command line", "none sent", "1 failed");
      assertThat(browser.errors()).isEmpty();
      assertThat(
              browser.evaluate(
                  "performance.getEntriesByType('resource').every(e => new URL(e.name).host ==="
                      + " location.host)"))
          .isEqualTo("true");
    }
  }
}
