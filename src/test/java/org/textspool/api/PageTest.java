package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.TestQueue;

/**
 * The page in Chromium. All its tests share one browser and one server, which the last one ends.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class PageTest implements PageStates, PageLists, PageActions, PageForms {
  private static final List<String> VIEWS =
      List.of(
          "messages?state=failed",
          "search?q=" + ANN,
          "message?name=wide.json",
          "write",
          "import",
          "replies",
          "person?number=" + ANN,
          "opt-outs",
          "report",
          "runs",
          "");

  @AutoClose private ServedPage page;

  @BeforeAll
  void serve(@TempDir Path folder) throws Exception {

    page = new ServedPage(folder);
  }

  @Override
  public ServedPage page() {
    return page;
  }

  @BeforeEach
  void emptyTheQueue() throws Exception {
    page.reset();
  }

  @AfterEach
  void nothingWasThrownOrBlocked() throws Exception {
    assertThat(page.browser.errors()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({ServedPage.DESKTOP + ", light", ServedPage.PHONE + ", dark"})
  void everyViewIsAccessibleAndFitsTheScreen(int width, String colours) throws Exception {
    page.failed.put("wide.json", TestQueue.json(ANN, "w".repeat(500), "ref", "r".repeat(100)));
    page.browser.emulate(width, colours);
    Browser browser = page.open("");
    for (String view : VIEWS) {
      page.go(view);
      assertThat(browser.accessibilityFaults()).as(view).isEmpty();
      assertThat(
              browser.evaluate(
                  "[...document.querySelectorAll('main :is(a, button, input, p, td,"
                      + " canvas)')].filter(e => e.getBoundingClientRect().right >"
                      + " innerWidth).map(e => e.outerHTML).join()"))
          .as(view)
          .isEmpty();
      assertThat(
              browser.evaluate(
                  """
                  (() => { scrollTo(0, 9999);
                    const [menu, main] = ['#views', 'main'].map(part => document.querySelector(part).getBoundingClientRect());
                    return menu.right <= main.left || menu.bottom <= main.top; })()\
                  """))
          .as(view)
          .isEqualTo("true");
    }
  }

  @Test
  void aPhoneShowsTheWholeNumberBesideItsButtons() throws Exception {
    page.failed.add("far away", "+447700900123");
    page.browser.emulate(ServedPage.PHONE, "light");
    Browser browser = page.open("messages?state=failed");
    browser.awaitText(".rows", "+447700900123");

    assertThat(
            browser.evaluate(
                "[...document.querySelectorAll('.who a')].filter(e => e.scrollWidth >"
                    + " e.clientWidth).map(e => e.textContent).join()"))
        .isEmpty();
  }

  @Test
  void anOperatorPausesAndResumes() throws Exception {
    Browser browser = page.open("");
    browser.type("[name=reason]", "wrong <b>prices</b>");
    browser.click("Pause sending");
    browser.awaitText("#findings", "Sending is paused", "<b>prices</b>");

    browser.click("Resume");
    await().until(() -> page.api().get("status").getJsonArray("paused").isEmpty());
  }

  @Test
  void aRunThatSentNothingIsNotCalledCompleted() throws Exception {
    Browser browser = page.open("runs");
    await().until(() -> !browser.text("main").contains("running"));
    page.queue.put("nowhere.json", TestQueue.json("+12", "for nobody"));

    browser.awaitText("tbody tr:first-child", "none sent", "1 failed");
    assertThat(browser.text("main")).doesNotContain("Drain now", "Restart");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void theOverviewLeadsWithADownGatewayAndThenWithAServerThatIsFrozenOrGone() throws Exception {
    page.queue.add("last", ANN);
    Browser browser = page.open("");
    await().until(() -> browser.text("#figures").matches("(?s).*[1-9]\\d* a (minute|second).*"));
    page.gateway.answer(request -> FakeGateway.Response.of(401, "no such account"));
    page.queue.fill(3);
    browser.awaitText("#findings > :first-child", "The gateway is down", "no such account");
    assertThat(browser.text("#figures")).containsPattern("\\b0 a minute");

    page.server.signal("STOP");
    browser.awaitText("#connection", "cannot be reached, since");
    assertThat(browser.text("main"))
        .contains("The server cannot be reached", "These figures are old")
        .doesNotContainPattern("\\d a (minute|second)");
    assertThat(browser.accessibilityFaults()).isEmpty();

    page.server.signal("CONT");
    await().until(() -> browser.text("#connection").isEmpty());
    page.failed.add("stranded", ANN);
    page.go("messages?state=failed");
    page.server.kill();
    browser.click("Retry");
    browser.awaitText("#feedback", "may or may not have been done");
    browser.awaitText("#connection", "cannot be reached, since", "What you see is old");
  }
}
