package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.TestQueue;

/** The page's tests of actions on messages that change underneath it. */
interface PageActions {
  ServedPage page();

  @Test
  default void dropAllDeletesOnlyThoseThatItAskedAbout() throws Exception {
    page().failed.fill(60);
    Browser browser = page().open("messages?state=failed");
    browser.click("Drop all");
    browser.awaitText("dialog", "Drop all 60 messages?");
    Files.setLastModifiedTime(
        page().failed.add("queued long ago", BOB), FileTime.fromMillis(1_000_000_000_000L));
    browser.click("Drop");

    browser.awaitText("#feedback", "60 messages dropped");
    assertThat(page().queue.failed()).containsExactly("queued long ago.json");
    browser.awaitText(".rows", "queued long ago");
    assertThat(browser.evaluate("document.activeElement.matches('main *')")).isEqualTo("true");
  }

  @Test
  default void aRowThatHasChangedIsLeftAloneAndTheOthersAreFollowed() throws Exception {
    page()
        .gateway
        .answer(
            request ->
                FakeGateway.Response.of(
                    400,
                    "{\"code\":"
                        + (request.to().equals(ANN) ? 21211 : 21614)
                        + ",\"message\":\"no\"}"));
    page().queue.add("doubted", ANN);
    page().queue.add("plain", BOB);
    await().until(() -> page().queue.failed().size() == 2 && page().queue.isAtRest());
    Browser browser = page().open("messages?state=failed");
    browser.awaitText(".reasons", "code 21211, no", "code 21614, no");

    page()
        .gateway
        .answer(
            request ->
                request.to().equals(ANN) ? FakeGateway.Response.CUT : FakeGateway.Response.OK);
    page().api().post("messages/retry", "{'name':'doubted.json'}");
    await().until(() -> page().queue.held().size() == 1 && page().queue.isAtRest());
    browser.click("Select this page");
    browser.click("Retry selected");
    browser.awaitText("#feedback", "1 message queued again", "1 left alone", "may have arrived");
    browser.awaitText(".row:first-child", "held", "may have arrived", "left alone");
    browser.awaitText(".row:last-child .badge", "sent");
    assertThat(browser.text(".row:last-child")).doesNotContain("left alone");
    assertThat(page().queue.held()).containsExactly("doubted.json");

    page().go("messages?state=held");
    browser.awaitText(".row .buttons", "Release");
    browser.click("Drop");
    browser.awaitText("dialog", "may have arrived");
    assertThat(browser.text("dialog")).doesNotContain("unsent");
    browser.click("Cancel");
    browser.click("Mark as sent");
    browser.click("Mark as sent");
    browser.awaitText(".row .when .badge", "sent");
    assertThat(page().gateway.requests().stream().filter(seen -> seen.text().equals("doubted")))
        .hasSize(2);
  }

  @Test
  default void aMessageThatWasReleasedMeanwhileIsNotDropped() throws Exception {
    String id =
        page()
            .api()
            .post("messages", TestQueue.json(ANN, "released", "sendAt", "2099-01-01T09:00Z"))
            .getString("id");
    page().api().post("messages/hold", "{'name':'" + id + "'}");
    Browser browser = page().open("messages?state=held");
    page().api().post("messages/retry", "{'name':'" + id + "'}");
    browser.click("Drop");
    browser.click("Drop");

    browser.awaitText("#feedback", "0 messages dropped", "its state is now scheduled");
    browser.awaitText(".row .badge", "scheduled");
    assertThat(page().queue.waiting()).hasSize(1);
  }

  @Test
  default void aMessagesViewStaysWithItWhenItsNameIsUsedAgain() throws Exception {
    page().failed.put("daily.json", TestQueue.json(ANN, "monday"));
    Browser browser = page().open("message?name=daily.json");
    browser.click("Retry");
    browser.awaitText(".timeline", "Sent");
    assertThat(browser.evaluate("location.hash")).startsWith("#/message?id=");
    page().failed.put("daily.json", TestQueue.json(BOB, "tuesday"));

    page().open(browser.evaluate("location.hash.slice(2)"));
    assertThat(browser.text("main")).contains(ANN).doesNotContain(BOB, "tuesday");
  }

  @Test
  default void theFilterFindsANumberAsTheSearchDoes() throws Exception {
    page().failed.add("wanted", "+12025550163");
    page().failed.add("unwanted", BOB);
    for (String typed : List.of("202 555 0163", "555-0163", "+1 202 555 0163")) {
      Browser browser = page().open("messages?state=failed");
      browser.evaluate("document.querySelector('details').open = true");
      browser.type("main [name=q]", typed + Browser.ENTER);
      browser.awaitText(".toolbar", "1 message");
      browser.awaitText(".rows", "+12025550163");
    }
  }

  @Test
  default void aPauseIsShownAndKeepsAMessageUntilItIsEnded() throws Exception {
    Browser browser = page().open("");
    browser.type("[name=reason]", "wrong template" + Browser.ENTER);
    browser.awaitText(
        "#findings[data-level=WARNING]", "Sending is paused", "By operator", "Wrong template");
    page().queue.add("after the pause", ANN);
    browser.awaitText("#figures", "the oldest for");
    assertThat(page().gateway.texts()).doesNotContain("after the pause");
    browser.click("Resume");
    await().until(() -> page().gateway.texts().contains("after the pause"));
  }

  @Test
  default void aPersonsDataIsExportedAndErased() throws Exception {
    String dora = "+12025550174";
    page().failed.add("private", dora);
    page().receive(dora, "my own words");
    Browser browser = page().open("search?q=555-0174");
    browser.click("All about " + dora);
    browser.awaitText(".conversation", "private", "my own words");
    assertThat(
            browser.evaluate(
                "fetch(document.querySelector('[download]').href).then(r => r.text())"))
        .contains("my own words");
    browser.click("Erase");
    browser.awaitText("dialog", dora, "1 message in the queue", "1 reply");
    browser.click("Erase");
    browser.awaitText("main", "Nothing is kept");
    assertThat(page().queue.failed()).isEmpty();
  }

  @Test
  default void aTeamSeesOnlyItsOwnAndEveryViewThatItIsOfferedWorks() throws Exception {
    page().failed.add("ours", ANN, "team", "clinic");
    page().failed.add("theirs", BOB);
    Browser browser = page().openAs("clinic", "");
    browser.awaitText("#user", "team clinic");
    browser.awaitText("#findings", "1 message has failed");
    assertThat(browser.text("#views")).doesNotContain("Runs", "Opt-outs");
    for (String view :
        List.of("messages?state=failed", "replies", "import", "report", "person?number=" + BOB)) {
      page().go(view);
      assertThat(browser.text("main")).as(view).doesNotContain("theirs");
      assertThat(browser.text(".trouble")).as(view).doesNotContainPattern("\\w");
    }
  }
}
