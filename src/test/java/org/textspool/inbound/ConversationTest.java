package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Reply;
import org.textspool.store.Database;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.util.JsonText;

class ConversationTest extends ReplyScene {
  @ParameterizedTest
  @ValueSource(strings = {"90d", "1h", "off"})
  void aReplyNamesTheLastMessageSentWithinTheWindow(String history) throws Exception {
    drainer.set("history", history).set("callback-secret", "test-callback-secret-0123");
    drainer.set("incoming-from-at", "from").set("incoming-text-at", "text");
    send("old", ANN, "ref", "1040");
    send("reminder", ANN, "ref", "1041", "team", "clinic");
    queue.add("later", ANN, "ref", "1042", "sendAt", "2099-01-01T00:00:00Z");
    gateway.answer(request -> FakeGateway.Response.of(400, "no"));
    send("refused", ANN, "ref", "1043");
    drainer.clock.advance("6d");
    drainer.run();

    receive(text(ANN, "C"));

    Reply reply = collect().get(0);
    assertThat(reply.inReplyTo().ref()).isEqualTo("1041");
    assertThat(reply.inReplyTo().id()).isEqualTo(gateway.requests().get(1).fields().get("id"));
    assertThat(reply.team()).isEqualTo("clinic");
    assertThat(events("received")).map(Reply::from).containsExactly(reply);
    assertThat(history()).isEqualTo(history.equals("off") ? List.of() : List.of(reply));
    assertThat(refOfAReplyFrom(BOB)).isNull();
    upkeep();
    assertThat(refOfAReplyFrom(ANN)).isEqualTo("1041");
    drainer.clock.advance("1d");
    assertThat(refOfAReplyFrom(ANN)).isNull();
    drainer.run();
    assertThat(noted()).isEmpty();
  }

  @Test
  void nothingIsNotedWhileNoReplyComesOrTheWindowIsOff() throws Exception {
    send("a", ANN, "ref", "1");
    upkeep();
    drainer.set("history", "off");
    send("b", BOB, "ref", "2");
    drainer.set("reply-window", "off");

    assertThat(refOfAReplyFrom(ANN)).isNull();
    upkeep();
    assertThat(noted()).isEmpty();
  }

  @Test
  void aMessageIsFoundBeforeAndAfterItIsNotedAlsoOnceTheHistoryWasEmpty() throws Exception {
    send("first", ANN, "ref", "1");
    assertThat(refOfAReplyFrom(ANN)).isEqualTo("1");
    upkeep();
    assertThat(noted()).containsExactly("1");
    database().change(Database.Durability.LAZY, tx -> tx.update("DELETE FROM event"));
    send("second", ANN, "ref", "2");
    send("other", BOB, "ref", "3");

    assertThat(refOfAReplyFrom(ANN)).isEqualTo("2");
    upkeep();
    assertThat(noted()).containsExactly("1", "2", "3");
    assertThat(refOfAReplyFrom(ANN)).isEqualTo("2");
  }

  @Test
  void anySpellingOfThePhoneAnswers() throws Exception {
    send("hola", "+5491155550101", "ref", "1");

    assertThat(refOfAReplyFrom("+541155550101")).isEqualTo("1");
    assertThat(ask("find", "+541155550101").getJsonArray("conversation")).hasSize(2);
  }

  @Test
  void aDelayedReplyDoesNotAnswerWhatWentMeanwhile() throws Exception {
    send("first", ANN, "ref", "1");
    Instant written = drainer.clock.instant();
    drainer.clock.advance("5s");
    send("second", ANN, "ref", "2");

    receive(IncomingMessage.of("r1", ANN, OURS, "C", written));

    assertThat(collect().get(0).inReplyTo().ref()).isEqualTo("1");
  }

  @Test
  void aMessageInFlightOrInDoubtCanBeAnswered() throws Exception {
    drainer.set("in-doubt", "hold");
    List<String> early = new CopyOnWriteArrayList<>();
    gateway.answer(
        request -> {
          early.add(assertDoesNotThrow(() -> refOfAReplyFrom(ANN)));
          return FakeGateway.Response.CUT;
        });

    send("reminder", ANN, "ref", "1");

    assertThat(early).containsExactly("1");
    assertThat(queue.held()).hasSize(1);
    assertThat(refOfAReplyFrom(ANN)).isEqualTo("1");
  }

  @Test
  void showAndFindGiveTheExchangeInOrder() throws Exception {
    exchange();

    JsonObject shown = ask("show", "second.json");
    JsonObject found = ask("find", ANN);

    assertThat(texts(shown, "replies")).containsExactly("C, thanks");
    assertThat(texts(shown, "conversation"))
        .containsExactly("hello?", "first", "HELP", "Call us.", "second", "C, thanks");
    assertThat(found.get("conversation")).isEqualTo(shown.get("conversation"));
    assertThat(ask("find", "1042").get("conversation")).isEqualTo(shown.get("conversation"));
    assertThat(found.getJsonArray("messages").getJsonObject(0).get("replies"))
        .isEqualTo(shown.get("replies"));
    assertThat(ask("find", "104")).doesNotContainKey("conversation");
    assertThat(cli.run("show", "--queue", queue, "first.json").out())
        .containsSubsequence("from " + ANN, "1041", "HELP", "to " + ANN, "Call us.");
    cli.set("TEXTSPOOL_HISTORY_REPLIES", "false");
    assertThat(List.of(ask("find", ANN), ask("show", "second.json"), ask("replies")).toString())
        .doesNotContain("thanks");
  }

  @Test
  void repliesAreChosenAndCounted() throws Exception {
    exchange();
    receive(text(BOB, "Please stop"), text(BOB, "STOP"), text(BOB, "START"), text(ANN, "STOP"));
    drainer.clock.advance("1s");
    drainer.service().optOuts().add("+12025550103", "by phone", "eve");
    String now = drainer.clock.instant().minusSeconds(2).toString();

    assertThat(texts(ask("replies", "--ref", "1041"), "replies")).containsExactly("HELP");
    assertThat(texts(ask("replies", "--keyword", "c"), "replies")).containsExactly("C, thanks");
    assertThat(texts(ask("replies", "--keyword", "stop", "--from", "1 202 555 0102"), "replies"))
        .containsExactly("STOP", "Please stop");
    assertThat(ask("replies", "--since", now).getInt("total")).isEqualTo(4);
    assertThat(cli.run(on("replies"), "--since", "soon").expect(2).err()).contains("since");
    for (String by : List.of("day", "gateway", "country")) {
      JsonObject report = ask("report", "--since", "1d", "--by", by);
      assertThat(List.of(report.getInt("replies"), report.getInt("optOuts"))).containsExactly(7, 3);
      assertThat(
              report.getJsonArray("rows").getValuesAs(JsonObject.class).stream()
                  .mapToInt(row -> row.getInt("replies"))
                  .sum())
          .isEqualTo(7);
    }
  }

  @Test
  @Tag("slow")
  void aFollowerGetsEachMatchingReplyOnce() throws Exception {
    receive(text(ANN, "one"), text(BOB, "other"));
    Cli.Child follower = cli.start(on("replies"), "--follow", "--from", ANN);
    await().until(() -> Files.readString(follower.out()).contains("one"));

    receive(text(BOB, "other"), text(ANN, "two"));

    await().until(() -> Files.readString(follower.out()).contains("two"));
    assertThat(Files.readAllLines(follower.out()))
        .map(line -> JsonText.parse(line).orElseThrow().getString("text"))
        .containsExactly("one", "two");
  }

  private void exchange() throws Exception {
    drainer
        .set("history-text", "true")
        .set("answer.help", "Call us.")
        .set("gateway.main.url", gateway.url());
    receive(text(ANN, "hello?"));
    send("other", BOB, "ref", "1040");
    send("first", ANN, "ref", "1041");
    receive(text(ANN, "HELP"));
    drainer.clock.advance("1s");
    drainer.run();
    send("second", ANN, "ref", "1042");
    receive(text(ANN, "C, thanks"));
    drainer.clock.advance("1m");
  }

  private void send(String name, String to, String... members) throws Exception {
    drainer.clock.advance("1s");
    queue.add(name, to, members);
    drainer.run();
    drainer.clock.advance("1s");
  }

  private String refOfAReplyFrom(String from) throws IOException {
    receive(text(from, "C"));
    Reply.InReplyTo message = collect().get(0).inReplyTo();
    return message == null ? null : message.ref();
  }

  private List<String> noted() throws IOException {
    return queue.query("SELECT ref FROM sent_to ORDER BY ref", row -> row.text("ref"));
  }

  private JsonObject ask(String command, Object... options) throws Exception {
    return cli.run(on(command), List.of(options)).expect(0).json();
  }

  private static List<String> texts(JsonObject json, String member) {
    return json.getJsonArray(member).getValuesAs((JsonObject one) -> one.getString("text"));
  }
}
