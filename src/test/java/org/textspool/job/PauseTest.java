package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.message.Pause;
import org.textspool.store.Database;
import org.textspool.store.Pauses;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

class PauseTest extends Scene {
  @AutoClose private final FakeGateway backup = new FakeGateway();

  @Test
  void aRunOnAPausedQueueSendsNothingAndSaysWhoPausedItAndWhy() throws Exception {
    List<String> texts = queue.fill(3);
    cli.run(on("pause"), "--reason", "wrong\nprices").expect(0);
    cli.run(on("pause")).expect(0);

    Report report = drainer.set("wait", "false").run();

    assertThat(gateway.requests()).isEmpty();
    assertThat(report.counts().waiting()).isEqualTo(3);
    assertThat(queue.query("SELECT revision FROM message", row -> row.number("revision")))
        .as("none was claimed")
        .containsOnly(0L);
    JsonObject pause = cli.run(on("status")).json().getJsonArray("paused").getJsonObject(0);
    assertThat(pause).containsOnlyKeys("by", "reason", "since");
    String told = "the queue was paused by " + System.getProperty("user.name");
    assertThat(report.notices()).singleElement().asString().contains(told, "wrong", "prices");
    assertThat(cli.run("status", "--check", "--queue", queue).expect(1).out())
        .contains(told, "prices")
        .hasLineCount(1);

    assertThat(cli.run(on("resume")).expect(0).json().getJsonArray("paused")).isEmpty();
    drainer.run();
    assertThat(gateway.texts()).isEqualTo(texts);
  }

  @Test
  @Tag("slow")
  void aRunExitsWithThreeEvenIfThePausedQueueIsEmpty() throws Exception {
    cli.run(on("pause"), "--reason", "audit").expect(0);
    assertThat(run().expect(3).err()).contains("paused by", "audit");
  }

  @Test
  void nothingLeavesOnceThePauseHasReturnedAndAWatcherGoesOnAfterResume() throws Exception {
    List<String> texts = queue.fill(120);
    gateway.answer(
        request -> {
          if (gateway.acceptedCount() >= 20) {
            await().until(() -> !drainer.service().paused().isEmpty());
          }
          return FakeGateway.Response.okAfter(30);
        });
    drainer.set("workers", "4").watch();
    awaitAccepted(8);

    assertThat(cli.run(on("pause")).expect(0).count("inFlight")).isZero();
    int before = gateway.requests().size();
    assertThat(gateway.acceptedCount()).isEqualTo(before).isLessThan(texts.size());
    queue.add("late", TestQueue.ANN, "priority", "high");
    await().until(() -> drainer.news.stream().anyMatch(news -> news.contains("was paused")));
    await().during(Duration.ofMillis(600)).until(() -> gateway.requests().size() == before);

    gateway.answer(request -> FakeGateway.Response.OK);
    cli.run(on("resume")).expect(0);

    awaitAccepted(texts.size() + 1);
    assertThat(gateway.duplicates()).isEmpty();
    await().until(() -> drainer.news.contains("the queue was resumed"));
  }

  @Test
  void theAttemptsTransactionSeesAPauseThatTheSchedulerHasNotHeardOf() throws Exception {
    queue.fill(5);
    Database database = drainer.wiring().openStore().database();
    Pause pause = Pause.ofQueue("ann", "", Instant.now());
    gateway.answer(
        request -> {
          database.change(Database.Durability.SYNCED, tx -> new Pauses(tx).add(pause));
          return FakeGateway.Response.OK;
        });

    assertThat(drainer.run().counts().waiting()).isEqualTo(4);
    assertThat(gateway.texts()).containsExactly("m1");
    assertThat(queue.waiting()).hasSize(4);
  }

  @Test
  void aPausedGatewaysMessagesWaitAndDoNotTakeItsFallback() throws Exception {
    withFallback();
    queue.add("usual", TestQueue.ANN);
    queue.add("urgent", TestQueue.ANN, "priority", "high");
    queue.add("other", TestQueue.BOB, "gateway", "backup");
    cli.run(on("pause"), "--gateway", "Main").expect(0);

    assertThat(drainer.run().counts().waiting()).isEqualTo(2);
    assertThat(gateway.requests()).isEmpty();
    assertThat(backup.texts()).containsExactly("other");
    assertThat(cli.run(on("pause"), "--gateway", "mian").expect(2).err()).contains("backup, main");
    assertThat(cli.run(on("resume")).json().getJsonArray("paused")).hasSize(1);
  }

  @Test
  void anUrgentMessageStaysWithItsGatewayWhileTheFallbackIsPaused() throws Exception {
    withFallback();
    queue.add("urgent", TestQueue.ANN, "priority", "high");
    gateway.answer(
        request ->
            gateway.requests().size() == 1
                ? FakeGateway.Response.of(503, "")
                : FakeGateway.Response.OK);
    cli.run(on("pause"), "--gateway", "backup").expect(0);

    assertThat(drainer.run().counts().sent()).isEqualTo(1);
    assertThat(backup.requests()).isEmpty();
  }

  @Test
  void aPausedTeamHoldsUpNoOtherEvenForTheSameRecipient() throws Exception {
    queue.add("shop", TestQueue.ANN, "team", "shop");
    queue.add("bank", TestQueue.ANN, "team", "bank");
    queue.add("none", TestQueue.ANN);
    cli.run(on("pause"), "--team", "shop").expect(0);

    assertThat(drainer.set("ordered", "true").run().counts().waiting()).isEqualTo(1);
    assertThat(gateway.texts()).containsExactlyInAnyOrder("bank", "none");
  }

  @Test
  void waitDoesNotStayForAPausedMessageThatWasDeferred() throws Exception {
    queue.add("a", TestQueue.ANN);
    gateway.answer(request -> FakeGateway.Response.of(503, ""));
    drainer.run();
    int before = gateway.requests().size();
    cli.run(on("pause")).expect(0);

    drainer.set("wait", "true").start().finish();

    assertThat(gateway.requests()).hasSize(before);
  }

  @Test
  void hooksHearOfEachChangeOnce() throws Exception {
    Path heard = folder.resolve("heard");
    drainer.set("hook.log.command", "sh -c 'cat >> " + heard + "'").run();
    for (String command : List.of("pause", "pause", "resume", "resume")) {
      cli.run(on(command), "--team", "shop", "--reason", "audit").expect(0);
    }

    drainer.run();

    assertThat(Files.readString(heard))
        .containsOnlyOnce("queue.paused")
        .containsOnlyOnce("queue.resumed")
        .contains("\"team\":\"shop\"", "\"reason\":\"audit\"");
  }

  @Test
  void aPauseAndAnOptOutNameThePersonBehindSudo() throws Exception {
    cli.set("SUDO_USER", "on-call");

    assertThat(cli.run(on("pause")).expect(0).out()).contains("\"by\":\"on-call as ");
    assertThat(cli.run("opt-out", "add", TestQueue.ANN, "--queue", queue, "--json").expect(0).out())
        .contains("\"by\":\"on-call as ");
  }

  @Test
  void aBuiltInGatewayWithoutAUrlCanBePausedBesideANamedOne() throws Exception {
    cli.set("TEXTSPOOL_GATEWAY", "twilio").set("TEXTSPOOL_GATEWAY_BACKUP_URL", backup.url());

    cli.run(on("pause"), "--gateway", "default").expect(0);
  }

  private void withFallback() {
    drainer
        .unset("url")
        .set("gateway.main.url", gateway.url())
        .set("gateway.main.prefixes", "+1")
        .set("gateway.main.fallback", "backup")
        .set("gateway.backup.url", backup.url());
  }
}
