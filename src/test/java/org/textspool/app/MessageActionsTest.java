package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.message.FileName;
import org.textspool.search.Filter;
import org.textspool.search.StoredMessage;
import org.textspool.spool.Place;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class MessageActionsTest extends Scene {
  @Test
  void aHeldMessageIsRetriedUnderItsId() throws Exception {
    queue.add("a", ANN);
    gateway.answer(request -> Response.CUT);
    drainer.set("in-doubt", "hold").run();
    gateway.answer(request -> Response.OK);
    assertThat(act(Action.RETRY, find(Action.RETRY))).hasSize(1);
    drainer.run();
    assertThat(ids()).hasSize(2).containsOnly(ids().get(0));
    assertThat(queue.root().resolve("held")).isEmptyDirectory();
    assertThat(queue.history("retried"))
        .singleElement()
        .matches(event -> event.getString("by").equals("tester"));
  }

  @Test
  void aCorrectedFileIsRetriedAsANewMessage() throws Exception {
    queue.add("a", ANN);
    gateway.answer(request -> Response.of(request.text().equals("a") ? 400 : 200, ""));
    drainer.run();
    Files.writeString(queue.root().resolve("failed/a.json"), TestQueue.json(ANN, "corrected"));
    act(Action.RETRY, find(Action.RETRY));
    drainer.run();
    assertThat(gateway.texts()).containsExactly("corrected");
    assertThat(ids()).doesNotHaveDuplicates();
    assertThat(queue.root().resolve("failed")).isEmptyDirectory();
  }

  @Test
  void aMessageTriedBetweenTheLookAndTheHoldKeepsItsId() throws Exception {
    queue.add("a", ANN);
    List<StoredMessage> seen = find(Action.HOLD);
    gateway.answer(request -> Response.of(500, ""));
    drainer.run();
    act(Action.HOLD, seen);
    assertThat(find(Action.RETRY))
        .singleElement()
        .matches(item -> item.attempts().inDoubt() == 3 && ids().get(0).equals(item.id()));
  }

  @Test
  void aNewMessageUnderTheSameNameIsNotDropped() throws Exception {
    queue.add("a", ANN);
    List<StoredMessage> seen = find(Action.DROP);
    queue.put("a.json", TestQueue.json(ANN, "successor"));
    assertThat(act(Action.DROP, seen)).isEmpty();
    drainer.run();
    assertThat(gateway.texts()).containsExactly("successor");
  }

  @Tag("slow")
  @Test
  void holdingAndRetryingDuringARunSendsEachMessageOnce() throws Exception {
    List<String> texts = queue.fill(600);
    Set<String> tried = ConcurrentHashMap.newKeySet();
    gateway.answer(
        request ->
            tried.add(request.text()) && request.text().endsWith("3")
                ? Response.of(408, "")
                : Response.okAfter(5));
    gateway.holdAfter(300);
    Cli.Child watcher = start("--watch", "--settle", 0);
    awaitAccepted(1);
    Random random = new Random(1);
    for (int round = 0; round < 12; round++) {
      act(
          Action.HOLD,
          find(Action.HOLD).stream().limit(60).filter(item -> random.nextBoolean()).toList());
      act(Action.RETRY, find(Action.RETRY));
      gateway.release();
    }
    awaitAccepted(texts.size());
    watcher.signal("TERM");
    watcher.finish().expect(0);
    assertThat(queue.history("held")).isNotEmpty();
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
    assertThat(Set.copyOf(ids())).hasSameSizeAs(texts);
  }

  @Test
  void aMoveThatAWorkerTookOverAndFinishedCostsTheMessageNothing() throws Exception {
    queue.add("a", ANN);
    act(Action.HOLD, find(Action.HOLD));
    drainer
        .wiring()
        .openStore()
        .database()
        .change(
            Database.Durability.LAZY,
            tx -> {
              Messages messages = new Messages(tx);
              MessageRow row = messages.named(new FileName("a.json")).get(0);
              messages.arrived(row.inHandOf("a slower command"), Place.HELD, row.file().name());
              assertThat(messages.find(row.id())).contains(row);
            });
  }

  @Test
  void aFileKeepsItsNameUnlessThatIsTaken() throws Exception {
    queue.add("a", ANN);
    queue.add("b", ANN);
    act(Action.HOLD, find(Action.HOLD));
    queue.put("b.json", TestQueue.json(ANN, "successor"));
    act(Action.RETRY, find(Action.RETRY));
    assertThat(queue.root().resolve("a.json")).exists();
    assertThat(queue.root().resolve("b.json")).content().contains("successor");
    drainer.run();
    assertThat(gateway.texts()).containsExactly("a", "b", "successor");
  }

  private List<StoredMessage> find(Action action) throws IOException {
    return drainer.finder().items(action.appliesTo(), Filter.ANY, 1000).shown();
  }

  private List<StoredMessage> act(Action action, List<StoredMessage> items) throws IOException {
    return drainer.actions().actions().apply(action, items, null, "tester");
  }

  private List<String> ids() {
    return gateway.requests().stream().map(request -> request.fields().get("id")).toList();
  }
}
