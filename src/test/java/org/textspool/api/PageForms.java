package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.api.ApiClient.assertProblem;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.textspool.app.Stores;
import org.textspool.app.Uploads;
import org.textspool.app.UseCases;
import org.textspool.app.Wiring;
import org.textspool.message.IncomingMessage;
import org.textspool.settings.Settings;

/** The page's tests of writing, importing, opting out and reporting. */
interface PageForms {
  ServedPage page();

  @Test
  default void aMessageIsCountedAsItIsTypedThenSentOnceAndReported() throws Exception {
    Browser browser = page().open("write");
    browser.type("[name=text]", "x".repeat(71));
    browser.awaitText("#cost", "1 segment", "GSM-7", "room for 89 more");
    browser.type("[name=text]", "’");
    browser.awaitText("#cost", "2 segments", "UCS-2");
    browser.awaitText("#preview", "U+2019");
    browser.type("[name=to]", "+1202555");
    browser.awaitText("#preview .bad", "+1202555");
    browser.type("[name=to]", "0101");

    browser.doubleClick("Queue the message");

    browser.awaitText(".timeline", "Sent", "2 segments");
    assertThat(page().gateway.texts()).containsOnlyOnce("x".repeat(71) + "’");
    page().go("report");
    assertThat(browser.text(".figures")).containsPattern("Segments\\s+[1-9]");
    assertThat(
            browser.evaluate(
                "fetch(document.querySelector('[download]').href).then(r => r.text())"))
        .startsWith("day,sent,");
  }

  @Test
  default void aSheetOfAWorkbookIsChosenAndShown() throws Exception {
    Browser browser = page().open("import");
    browser.type(
        "[type=file]",
        Path.of("src/test/resources/workbooks/libreoffice.xlsx").toAbsolutePath().toString());
    browser.type("[name=text]", "{greeting}, at {time}");
    browser.awaitText("#preview", "Hi Zoë, at 9:00 AM");
    browser.evaluate("String(document.querySelector('form details').open = true)");
    browser.type("[name=sheet]", "March");
    browser.awaitText("#preview", "“Sheet” among Old, Bookings, Other");
  }

  @Test
  default void aSheetIsShownWithItsBadRowsBeforeItIsQueuedAndCanBeTakenBack() throws Exception {
    Path sheet =
        Files.writeString(
            page().folder.resolve("visits.csv"),
            "name;phone;sendAt\nAnn;%s;2099-01-01T09:00Z\nNobody;+12;\nBob;%s;2099-01-01T09:00Z\n"
                .formatted(ANN, BOB));
    Browser browser = page().open("import");
    browser.type("[type=file]", sheet.toString());
    browser.awaitText("#preview", "No column is named text", "“Text”");
    browser.type("[name=text]", "1+1 & hello, ");
    browser.click("{name}");
    browser.awaitText("#preview", "1+1 & hello, Bob", "1 row is bad");
    browser.awaitText("#preview td:first-child", "3");
    browser.click("Queue");
    browser.click("Leave out bad rows");
    browser.awaitText("form", "Queue 2 messages");
    assertThat(page().queue.waiting()).isEmpty();

    browser.click("Queue 2 messages");
    browser.awaitText("#feedback", "2 messages queued");
    page().go("messages?state=scheduled");
    browser.awaitText(".rows", "1+1 & hello, Ann", "2099");
    browser.click("Hold");
    browser.awaitText("#feedback", "1 message held");

    page().open("import").click("Take back");
    browser.click("Take back");
    browser.awaitText("#feedback", "2 messages taken back");
    assertThat(page().queue.waiting()).isEmpty();
    assertThat(page().queue.held()).isEmpty();
  }

  @Test
  default void aNumberIsPutOnTheOptOutListAndTakenOff() throws Exception {
    Browser browser = page().open("opt-outs");
    browser.type("[name=number]", "+1 202 555 0177");
    browser.type("[name=reason]", "asked at the desk" + Browser.ENTER);
    browser.awaitText("tbody", "+12025550177", "operator", "asked at the desk");

    browser.click("Remove +12025550177");
    browser.click("Remove");

    browser.awaitText("main", "Nobody has opted out");
  }

  @Test
  default void aReplyIsShownAsTextAndCanBeAnswered() throws Exception {
    try (Stores stores = new Stores()) {
      new UseCases(new Wiring(() -> Settings.of(Map.of("queue", page().queue.toString())), stores))
          .replies()
          .store("default", List.of(IncomingMessage.of("1", BOB, "", "<b>Friday?</b>", null)));
    }
    Browser browser = page().open("replies");
    browser.awaitText(".rows", BOB, "<b>Friday?</b>");

    browser.click("Answer");

    await().until(() -> browser.evaluate("document.querySelector('[name=to]')?.value").equals(BOB));
  }

  @Test
  default void theRoutesRefuseWhatTheyCannotDoExactly() throws Exception {
    ApiClient api = page().api();
    String sheet = "to,text\n" + ANN + ",good\n+12,bad\n";
    assertThat(assertProblem(api.call("operator", "imports", sheet), 400)).contains("line 3");
    assertThat(assertProblem(api.call("operator", "imports?were=a%3Db", sheet), 400))
        .contains("where");
    assertProblem(api.call("operator", "imports?again=yes", sheet), 400);
    assertProblem(api.call("operator", "imports", "x".repeat(Uploads.MOST_BYTES + 1)), 413);
    assertProblem(api.call("reader", "imports/preview", sheet), 403);
    assertProblem(api.send("DELETE", "operator", "imports/nothing", null), 400);
    assertProblem(
        api.call("operator", "messages/drop", "{'messages':[{'storedAs':'a.json'}]}"), 400);
    assertProblem(api.call("operator", "messages/drop", "{'messages':[],'all':true}"), 400);
    page().failed.add("kept", ANN);
    assertThat(api.post("messages/drop", "{'messages':[]}").getInt("done")).isZero();
    assertThat(page().gateway.texts()).doesNotContain("good");
  }
}
