package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.api.ApiClient.assertProblem;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.textspool.app.Uploads;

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

    browser.awaitText(".primary:not([aria-disabled])", "Queue the message");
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

    page().open("import").click("Take back visits");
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

    browser.awaitText("#feedback", "is off the list");
    assertThat(page().api().get("opt-outs?q=0177").getInt("total")).isZero();
  }

  @Test
  default void aReplyIsAnsweredBesideItsConversationAndAPossibleStopIsDecided() throws Exception {
    String carol = "+12025550171";
    page().queue.add("reminder", carol);
    await()
        .until(
            () -> page().queue.waiting().isEmpty() && page().gateway.texts().contains("reminder"));
    page().receive(carol, "<b>Friday?</b>");
    page().receive("+12025550172", "Can you stop sending these on Sundays?");
    Browser browser = page().open("");
    browser.click("Decide");
    browser.awaitText("#undecided", "possible STOP", "on Sundays");
    browser.click("Opt out +12025550172");
    browser.click("Opt out");
    browser.awaitText("#feedback", "gets no more messages");
    assertThat(page().api().get("opt-outs?q=0172").getInt("total")).isOne();
    await().until(() -> browser.text("#undecided").isEmpty());
    assertThat(browser.evaluate("document.activeElement.matches('main *')")).isEqualTo("true");

    page().go("replies?from=202%20555%200171");
    browser.click("Answer " + carol);
    browser.awaitText(".conversation", "sent", "<b>Friday?</b>");
    assertThat(browser.evaluate("document.querySelector('[name=to]').value")).isEqualTo(carol);
  }

  @Test
  default void whatWouldNotGoIsFlaggedAndCannotBeQueued() throws Exception {
    page().api().post("opt-outs", "{'number':'+12025550173'}");
    Browser browser = page().open("write?to=%2B12025550173");
    browser.type("[name=text]", "unwanted");
    browser.awaitText("#preview .bad", "would not go to +12025550173");
    browser.awaitText(".primary[aria-disabled]", "Queue");

    page().open("write?to=" + ANN).fill("[name=sendAt]", "2020-01-01T09:00");
    browser.fill("[name=text]", "x".repeat(2000));
    browser.awaitText("#preview", "would fail", "has passed");
    browser.awaitText(".primary[aria-disabled]", "Queue");
    assertThat(browser.text("form")).contains(ServedPage.ZONE);

    Path sheet =
        Files.writeString(page().folder.resolve("stopped.csv"), "to,text\n+12025550173,hi\n");
    page().open("import").type("[type=file]", sheet.toString());
    browser.awaitText("#preview", "opted out", "Why it would not go");
    browser.awaitText(".primary[aria-disabled]", "Queue");
  }

  @Test
  default void aSheetThatIsChosenAgainIsReadAgainAndItsTimesAreTheBrowsers() throws Exception {
    Path sheet =
        Files.writeString(page().folder.resolve("again.csv"), "to,text\n" + ANN + ",old row\n");
    Browser browser = page().open("import");
    browser.type("[type=file]", sheet.toString());
    browser.fill("[name=send-at]", "yesterday 09:00");
    browser.awaitText("#preview", "old row", "has passed");
    // Only a field that is empty again tells of the same file a second time.
    assertThat(browser.evaluate("document.querySelector('[type=file]').value")).isEmpty();
    Files.writeString(sheet, "to,text\n" + ANN + ",new row\n");
    browser.fill("[name=send-at]", "tomorrow 09:00");
    browser.type("[type=file]", sheet.toString());
    browser.awaitText("#preview", "new row", ServedPage.ZONE);
    browser.click("Queue 1 message");
    browser.awaitText("#feedback", "1 message queued");

    JsonObject queued = page().api().get("messages").getJsonArray("messages").getJsonObject(0);
    assertThat(queued.getString("text")).isEqualTo("new row");
    assertThat(
            Instant.parse(queued.getString("dueAt")).atZone(ZoneId.of(ServedPage.ZONE)).getHour())
        .isEqualTo(9);
  }

  @Test
  default void theDownloadIsOfTheDaysThatAreShown() throws Exception {
    Browser browser = page().open("report");
    browser.fill("[name=from]", "2021-03-01");
    browser.fill("[name=to]", "2021-03-07");
    browser.awaitText(
        "main", "Nothing happened in these days", "Days are those of " + ServedPage.ZONE);
    assertThat(browser.evaluate("document.querySelector('[download]').href"))
        .contains("since=2021-03-01&until=2021-03-08", "Auckland");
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

  @Test
  default void anotherBrowserSeesAnImportAndACorrectedSheetReplacesIt() throws Exception {
    String rows =
        "to,sendAt,text\n" + ANN + ",2099-01-01T09:00Z,at nine\n" + BOB + ",2099-01-01T09:00Z,";
    ApiClient.success(page().api().call("operator", "imports?replace=monday", rows + "at ten\n"));
    Browser browser = page().open("import");
    browser.awaitText("#imports", "monday", "2 scheduled");
    browser.type(
        "[type=file]",
        Files.writeString(page().folder.resolve("fixed.csv"), rows + "at eleven\n").toString());
    browser.click("monday");
    browser.awaitText(
        "#preview", "This replaces the list", "0 added, 1 changed, 0 withdrawn, 1 unchanged");
    browser.click("Replace the list");
    browser.click("Replace");

    browser.awaitText("#feedback", "The list is replaced", "1 changed");
    assertThat(page().api().get("messages").getJsonArray("messages").getValuesAs(JsonObject.class))
        .extracting(message -> message.getString("text"))
        .containsExactlyInAnyOrder("at nine", "at eleven");
  }
}
