package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.textspool.testing.TestQueue;

/** The page's tests of lists and of acting on messages. */
interface PageLists {
  ServedPage page();

  @Test
  default void everyFailureCanBeReachedAndThoseOfOneReasonDroppedTogether() throws Exception {
    page().failed.fill(300);
    page().queue.put("odd.json", TestQueue.json("+1202555", "for a short number"));
    await().until(() -> page().queue.failed().size() == 301 && page().queue.isAtRest());
    Browser browser = page().open("messages?state=failed");
    browser.click("Last");
    browser.awaitText(".pager", "301–301 of 301");
    browser.awaitText(".rows .who", "+1202555");
    browser.awaitText(".rows .what", "for a short number");
    page().go("search?q=odd.json");
    browser.awaitText(".rows", "+1202555", "for a short number");
    page().go("messages?state=failed");
    browser.click("Last");
    browser.awaitText(".pager", "301–301 of 301");
    browser.click("Previous");
    browser.awaitText(".rows", "m251", "m300");

    browser.click("300moved here by handShow these");
    browser.awaitText(".toolbar", "300 messages");
    browser.click("Drop all");
    browser.awaitText("dialog", "Drop all 300 messages?");
    browser.click("Drop");
    browser.awaitText("#feedback", "300 messages dropped");
    assertThat(page().queue.failed()).containsExactly("odd.json");
  }

  @Test
  default void aDoubleClickRetriesOneMessageAndMovesNoRow() throws Exception {
    page().failed.add("first", ANN);
    page().failed.add("second", BOB);
    new TestQueue(Files.createDirectories(page().queue.root().resolve("held")))
        .put("first.json", TestQueue.json(BOB, "a namesake"));
    Browser browser = page().open("messages?state=failed");
    String places =
        "[...document.querySelectorAll('.row button')].map(b => b.ariaLabel +"
            + " b.getBoundingClientRect().y).join()";
    String before = browser.evaluate(places);

    browser.doubleClick("Retry first.json to " + ANN);
    await().until(() -> page().gateway.texts().contains("first"));
    browser.awaitText("#feedback", "1 message queued again");
    browser.awaitText(".tabs [aria-current] small", "1");

    assertThat(browser.evaluate(places)).isEqualTo(before);
    assertThat(page().queue.failed()).containsExactly("second.json");
    assertThat(page().queue.held()).containsExactly("first.json");
    browser.click("Show changes");
    await().until(() -> !browser.text(".rows").contains("first"));
  }

  @Test
  default void aFileThatWasReplacedSinceItWasShownIsLeftAlone() throws Exception {
    page().failed.put("note.json", TestQueue.json(ANN, "what was shown"));
    Browser browser = page().open("messages?state=failed");
    Files.delete(page().failed.root().resolve("note.json"));
    page().failed.put("note.json", TestQueue.json(ANN, "what came later"));

    browser.click("Retry");

    browser.awaitText(
        "#feedback", "0 messages queued again", "1 left alone, because its file has changed");
    assertThat(page().queue.failed()).containsExactly("note.json");
  }

  @Test
  default void theKeyboardDoesItAllAndKeepsItsPlaceThroughARefresh() throws Exception {
    page().failed.add("keyed", ANN, "ref", "order-keyed");
    page().failed.add("spared", BOB);
    Browser browser = page().open("messages?state=failed");
    tabTo(browser, "Select keyed.json to " + ANN);
    browser.press(" ");
    browser.evaluate("getSelection().selectAllChildren(document.querySelector('.row .excerpt'))");

    page().failed.add("later", BOB);
    browser.awaitText(".toolbar", "1 selected", "Show changes");
    assertThat(browser.evaluate("getSelection().toString().trim()")).isEqualTo("keyed");
    assertThat(focused(browser)).isEqualTo("Select keyed.json to " + ANN);

    tabTo(browser, "Retry selected");
    browser.press(Browser.ENTER);
    await().until(() -> page().gateway.texts().contains("keyed"));
    assertThat(page().queue.failed()).containsExactly("later.json", "spared.json");
    browser.press("/order-keyed" + Browser.ENTER);
    browser.awaitText(".rows .badge", "sent");
    tabTo(browser, ANN);
    browser.press(Browser.ENTER);
    browser.awaitText(".timeline", "Queued again", "by operator", "Sent");
  }

  @Test
  default void usersTextStaysTextInItsOwnDirectionAndInARowOfOrdinaryHeight() throws Exception {
    String markup = "<img src=x onerror=alert(1)><b>bold</b>";
    page().failed.put("markup.json", TestQueue.json(ANN, markup, "ref", "<i>ref</i>"));
    page().failed.put("arabic.json", TestQueue.json(ANN, "DHL طردك جاهز للاستلام اليوم"));
    page().failed.put("long.json", TestQueue.json(ANN, "line\n".repeat(8000)));
    Browser browser = page().open("messages?state=failed");

    browser.awaitText(".rows", markup, "<i>ref</i>");
    assertThat(browser.evaluate("document.querySelectorAll('main img, main b, main i').length"))
        .isEqualTo("0");
    assertThat(
            browser.evaluate(
                "[...document.querySelectorAll('.what > :first-child')].map(p =>"
                    + " getComputedStyle(p).direction).join()"))
        .isEqualTo("ltr,rtl,ltr");
    assertThat(
            Integer.parseInt(
                browser.evaluate("document.querySelector('.row:last-child').offsetHeight")))
        .isLessThan(120);
    page().go("message?name=long.json");
    assertThat(Integer.parseInt(browser.evaluate("document.querySelector('.bubble').offsetHeight")))
        .isLessThan(400);
  }

  @Test
  default void aReaderIsToldSoAndOfferedNoAction() throws Exception {
    page().failed.add("seen", ANN);
    Browser browser = page().openAs("reader", "messages?state=failed");

    browser.awaitText("#user", "Signed in as reader", "read-only");
    assertThat(browser.text("body"))
        .contains("seen")
        .doesNotContain("Retry", "Drop", "Write", "Import");
  }

  private static void tabTo(Browser browser, String name) throws Exception {
    for (int presses = 0; presses < 100 && !focused(browser).equals(name); presses++) {
      browser.press(Browser.TAB);
    }
    assertThat(focused(browser)).isEqualTo(name);
  }

  private static String focused(Browser browser) throws Exception {
    return browser.evaluate("document.activeElement.ariaLabel ?? document.activeElement.innerText");
  }
}
