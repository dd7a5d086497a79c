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
}
