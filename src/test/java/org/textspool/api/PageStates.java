package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.api.ApiClient.assertProblem;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway;

/** The page's tests of what it says about the queue, through outages, limits and restarts. */
interface PageStates {
  ServedPage page();

  @Test
  default void aGatewayThatHangsOrThrottlesIsNamedAsTheCheckNamesIt() throws Exception {
    CountDownLatch answers = new CountDownLatch(1);
    page()
        .gateway
        .answer(
            request -> {
              answers.await();
              return FakeGateway.Response.OK;
            });
    page().queue.add("hanging", ANN);
    Browser browser = page().open("");
    browser.awaitText(
        "#findings[data-level=WARNING]",
        "The gateway does not answer",
        "since",
        "Check the gateway");
    assertThat(page().check().expect(1).out()).contains("confirmed no request since");
    answers.countDown();
    browser.awaitText("#findings[data-level=OK]", "No message is due now");

    page()
        .gateway
        .answer(request -> FakeGateway.Response.of(429, "slow down").with("Retry-After", "14"));
    page().queue.add("throttled", ANN);
    browser.awaitText(
        "#findings[data-level=WARNING]", "turns every message away", "Since", "check your limits");
    assertThat(page().check().expect(1).out()).contains("throttled every request since");
    page().gateway.answer(request -> FakeGateway.Response.OK);
    browser.awaitText("#findings[data-level=OK]", "No message is due now");
    page().check().expect(0);
  }

  @Test
  default void aDailyLimitIsSaidAndItsRunIsNotCalledAllSent() throws Exception {
    page().server.kill();
    page().queue.fill(3);
    page().serve("--daily-limit", 1, "--time-zone", "UTC");
    Browser browser = page().open("");
    browser.awaitText(
        "#findings[data-level=WARNING]", "The daily limit is reached", "when the next day begins");
    assertThat(page().check().expect(1).out()).contains("daily-limit");
    page().go("runs");
    browser.awaitText("tbody", "kept back by a limit");
    assertThat(browser.text("tbody tr:first-child")).doesNotContain("all sent");
    page().server.kill();
    page().serve();
  }

  @Test
  default void anOutageKeepsItsStartAcrossAKillAndItsEndAndTheDuplicatesAreShown()
      throws Exception {
    page()
        .gateway
        .answer(
            request ->
                FakeGateway.Response.of(
                    401,
                    "<html><head><title>401 No such"
                        + " account</title></head><body><hr>nginx</body></html>"));
    page().queue.fill(3);
    Browser browser = page().open("");
    browser.awaitText(
        "#findings[data-level=CRITICAL]", "The gateway is down", "401 No such account");
    assertThat(browser.text("main")).doesNotContain("<");
    String since = downSince();

    page().server.kill();
    page().gateway.answer(request -> FakeGateway.Response.okAfter(600_000));
    int before = page().gateway.requests().size();
    page().serve("--in-doubt", "resend");
    await().until(() -> page().gateway.requests().size() > before);
    await().untilAsserted(() -> assertThat(downSince()).isEqualTo(since));

    page().server.kill();
    page().gateway.answer(request -> FakeGateway.Response.OK);
    page().serve();
    browser.awaitText("#findings", "The gateway is back", "possible duplicate");
    browser.click("See the messages");
    browser.awaitText(".rows", page().gateway.requests().get(before).to());
  }

  @Test
  default void aLargeBacklogOnlyFallsAndLeavesNoRateBehind() throws Exception {
    page().api().post("pause", "{}");
    page().queue.fill(2100);
    Browser browser = page().open("");
    browser.awaitText("#figures > :first-child", "2,100");
    browser.click("Resume");
    List<Integer> backlogs = new ArrayList<>();
    await()
        .atMost(Duration.ofMinutes(3))
        .until(
            () -> {
              backlogs.add(
                  Integer.valueOf(browser.text("#figures > :first-child strong").replace(",", "")));
              return backlogs.contains(0);
            });

    assertThat(backlogs).isSortedAccordingTo(Comparator.reverseOrder());
    await()
        .atMost(Duration.ofSeconds(25))
        .until(() -> browser.text("#figures > :nth-child(2) strong").equals("0 a minute"));
  }

  @Test
  default void oneLostRequestIsSaidWithinSecondsAndThePageRecovers() throws Exception {
    Browser browser = page().open("messages?state=failed");
    for (String route : List.of("status", "messages?")) {
      browser.evaluate(
          """
          (() => { const real = fetch; window.fetch = (url, { signal }) => {
            if (!String(url).includes('api/%s')) return real(url, { signal });
            window.fetch = real;
            return new Promise((answer, fail) => { signal.onabort = fail; });
          }; return 1; })()\
          """
              .formatted(route));
      await()
          .atMost(Duration.ofSeconds(15))
          .until(() -> browser.text("#connection, .trouble").contains("answer"));
      await().until(() -> !browser.text("#connection, .trouble").contains("answer"));
    }
    page().failed.add("after the loss", ANN);
    browser.awaitText(".rows", "after the loss");
  }

  @Test
  default void aPersonSignsInAndOutAndTheCookieServesNoOtherSite() throws Exception {
    Browser browser = page().open("report");
    String cookie = browser.cookie().getString("name") + "=" + browser.cookie().getString("value");
    assertThat(browser.cookie().getString("sameSite")).isEqualTo("Strict");
    assertThat(browser.evaluate("document.cookie")).isEmpty();
    ApiClient api = page().api();
    assertThat(api.call(null, "status", null, "Cookie", cookie).statusCode()).isEqualTo(200);
    for (String route : List.of("messages/drop", "/sign-out", "/sign-in")) {
      assertProblem(
          api.call(null, route, "{'all':true}", "Cookie", cookie, "Sec-Fetch-Site", "same-site"),
          403);
    }
    assertThat(page().queue.everythingStored()).doesNotContain(browser.cookie().getString("value"));

    browser.click("Sign out");
    browser.awaitText("h1", "Sign in to textspool");
    assertThat(
            api.call(null, "status", null, "Cookie", cookie)
                .headers()
                .allValues("WWW-Authenticate"))
        .singleElement()
        .asString()
        .startsWith("Basic");
    browser.type("[name=name]", "operator");
    browser.type("[name=password]", "a guess" + Browser.ENTER);
    browser.awaitText("[role=alert]", "The name or the password is wrong");
    assertThat(browser.accessibilityFaults()).isEmpty();
  }

  private String downSince() throws Exception {
    return page()
        .api()
        .get("status")
        .getJsonArray("gateways")
        .getValuesAs(JsonObject.class)
        .stream()
        .map(gateway -> gateway.getString("downSince", "up"))
        .findFirst()
        .orElse("unknown");
  }
}
