package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.job.MessageReport;
import org.textspool.job.Report;
import org.textspool.message.IncomingMessage;
import org.textspool.message.OptOut;
import org.textspool.search.Page;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.TestQueue;

class ErasureTest extends PersonScene {
  @Test
  void afterEveryFeatureHasBeenUsedNothingOfThePersonIsLeftAndAllOfTheOthers() throws Exception {
    useEverything();
    cli.run("opt-out", on("add"), ANN, "--reason", "zebra asked").expect(0);
    CallbackFactory.store(drainer.wiring()).replay();
    JsonObject report = cli.run(on("report"), "--by", "country").expect(0).json();
    JsonObject bobs = export(BOB);
    assertThat(placesWith(ANNS)).hasSizeGreaterThan(15);

    JsonObject erased = erase(ANN).expect(0).json();

    assertThat(placesWith(ANNS)).isEmpty();
    assertThat(erased.getInt("replies")).isEqualTo(3);
    assertThat(cli.run(on("report"), "--by", "country").json()).isEqualTo(report);
    for (String part : List.of("events", "replies", "hookEvents", "reports", "records")) {
      assertThat(export(BOB).get(part)).as(part).isEqualTo(bobs.get(part));
    }
    assertThat(export(BOB).getJsonObject("files")).hasSameSizeAs(bobs.getJsonObject("files"));
    assertThat(queue.query("SELECT message FROM alert", row -> "")).hasSize(1);
    assertThat(
            queue.query(
                "SELECT data FROM outbox WHERE type = 'recipient.erased'", row -> row.text("data")))
        .hasSize(1);
    cli.run(on("check")).expect(0);
    assertThat(bobs.getJsonArray("reports")).isNotEmpty();
    int before = gateway.requests().size();
    drainer.run();
    assertThat(gateway.requests().stream().skip(before).map(seen -> seen.to() + " " + seen.text()))
        .containsExactlyInAnyOrder(
            BOB + " for both", BOB + " public unseen", BOB + " We will call you");
    assertThat(erase(ANN).expect(0).count("messages")).isZero();
  }

  @Test
  void anExportHasAllOfThePersonUnderAnySpellingAndNothingOfOthers() throws Exception {
    useEverything();
    cli.run("opt-out", on("add"), ANN, "--reason", "by phone").expect(0);

    String all = cli.run(on("export"), "(202) 555-0101", "--region", "US").expect(0).out();

    for (String text :
        "sent ref refused later alert posted row held unseen reply spilled staged".split(" ", -1)) {
      assertThat(all).contains("zebra " + text);
    }
    assertThat(all)
        .contains("by phone", "for both", "about the zebra", "cannot reach", "localhost/?zebra")
        .doesNotContain(BOB, "public");
  }

  @Test
  void theOptOutHoldsUnnamedUntilAStartLiftsIt() throws Exception {
    receive(IncomingMessage.of("1", ANN, "", "STOP", null));

    assertThat(erase(ANN).expect(0).json().getBoolean("optedOut")).isTrue();

    assertThat(placesWith(ANNS)).isEmpty();
    assertThat(drainer.service().optOuts().list("", Page.ALL).optOuts()).isEmpty();
    assertThat(cli.run("opt-out", on("list")).count("total")).isZero();
    assertThat(drainer.service().optOuts().list(ANN, Page.ALL).optOuts())
        .extracting(OptOut::number)
        .containsExactly(ANN);
    queue.add("barred", ANN);
    assertThat(drainer.run().counts().failed()).isOne();
    receive(IncomingMessage.of("2", ANN, "", "START", null));
    queue.add("welcome", ANN);
    drainer.run();
    assertThat(gateway.texts()).containsExactly("welcome");
    receive(IncomingMessage.of("3", ANN, "", "STOP", null));
    assertThat(cli.run("opt-out", on("list")).count("total")).isOne();
  }

  @Test
  void aCampaignDoesNotSendAgainWhatWentBeforeTheErasure() throws Exception {
    Path sheet = Files.writeString(folder.resolve("a.csv"), "to\n" + ANN + "\n");
    List<Object> options = List.of("--csv", sheet, "--text", "zebra", "--replace", "visits");
    cli.run(on("enqueue"), options).expect(0);
    drainer.run();

    erase(ANN).expect(0);

    assertThat(cli.run(on("enqueue"), options).expect(0).count("alreadySent")).isOne();
    assertThat(placesWith(ANNS)).isEmpty();
  }

  @Test
  void aPossibleStopThatIsErasedCountsAsOne() throws Exception {
    receive(IncomingMessage.of("1", ANN, "", "Stop by the zebra", null));

    assertThat(erase(ANN).expect(0).json().getBoolean("optedOut")).isTrue();
    assertThat(placesWith(ANNS)).isEmpty();
  }

  @Test
  void duringARunItWaitsForTheRequestInFlightAndTheRunsReportNamesNobodyErased() throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    CountDownLatch end = new CountDownLatch(1);
    gateway.answer(
        request -> {
          if (!request.text().equals("zebra first")) {
            (request.to().equals(ANN) ? release : end).await();
          }
          return FakeGateway.Response.of(400, "not " + request.to());
        });
    queue.put("1.json", TestQueue.json(ANN, "zebra first"));
    queue.put("2.json", TestQueue.json(ANN, "zebra in flight"));
    queue.put("3.json", TestQueue.json(ANN, "zebra waiting"));
    queue.add("4", BOB);
    drainer.start();
    await().until(() -> gateway.requests().size() == 2);

    FutureTask<Cli.Result> erasing = new FutureTask<>(() -> erase(ANN));
    new Thread(erasing).start();
    await().until(() -> !queue.waiting().contains("3.json"));
    assertThat(erasing).isNotDone();
    release.countDown();
    erasing.get().expect(0);
    end.countDown();

    Report report = drainer.finish().report();
    assertThat(report.counts().failed()).isEqualTo(3);
    assertThat(report.details()).extracting(MessageReport::to).containsExactly(BOB);
    assertThat(gateway.requests()).hasSize(3);
    assertThat(placesWith(ANNS)).isEmpty();
  }

  @Test
  void bothSpellingsOfOnePhoneGoAndANumberThatOnlyEndsAlikeStays() throws Exception {
    queue.add("old", "+5215555550101");
    queue.add("new", "+525555550101");
    queue.add("london", "+442025550101");
    queue.add("code", "s12345");

    assertThat(erase("+52 1 555 555 0101").expect(0).count("unsent")).isEqualTo(2);
    erase(ANN).expect(0);
    assertThat(queue.waiting()).containsExactly("code.json", "london.json");
    erase("s12345").expect(0);
    assertThat(queue.waiting()).containsExactly("london.json");
  }

  @Test
  void whatIsAnotherPersonsOrTheOperatorsIsNamedAndLeftWhole() throws Exception {
    String toBob = TestQueue.json(BOB, "Please call " + ANN);
    queue.put("bob.json", toBob);
    Files.writeString(queue.root().resolve(".blocked"), ANN + "\n");
    Path failed = Files.createDirectory(queue.root().resolve("failed"));
    Files.writeString(failed.resolve("two.txt"), "To: " + ANN + ", " + BOB + "\n\nfor both");

    JsonObject erased = erase(ANN).expect(3).json();

    assertThat(erased.getJsonArray("left").getValuesAs(JsonString::getString))
        .containsExactly(".blocked", "bob.json");
    assertThat(queue.root().resolve("bob.json")).hasContent(toBob);
    assertThat(failed.resolve("two.txt")).hasContent("To: erased, " + BOB + "\n\nfor both");
  }

  @Test
  void badInputChangesNothing() throws Exception {
    queue.add("a", ANN);

    assertThat(cli.run(on("erase"), ANN).expect(2).err()).contains("--yes");
    for (String typed : List.of("", "+1", "%", "0101", ANN + "," + BOB)) {
      erase(typed).expect(2);
      cli.run(on("export"), typed).expect(2);
    }
    assertThat(queue.waiting()).containsExactly("a.json");
  }

  @Test
  @Tag("slow")
  void whatAKilledRunHadInFlightGoesAndAKilledErasureIsFinishedByTheNext() throws Exception {
    gateway.answer(request -> FakeGateway.Response.okAfter(60_000));
    for (int i = 0; i < 600; i++) {
      queue.put(i + ".json", TestQueue.json(ANN, "zebra " + i));
    }
    Cli.Child run = start("--group-lease", "2s");
    await().until(() -> !gateway.requests().isEmpty());
    run.kill();
    queue.add("b", BOB);
    cli.killWhen(() -> queue.waiting().size() < 550, on("erase"), ANN, "--yes");

    erase(ANN).expect(0);

    assertThat(placesWith(ANNS)).isEmpty();
    gateway.answer(request -> FakeGateway.Response.OK);
    run().expect(0);
    assertThat(gateway.texts()).containsExactly("b");
    assertThat(placesWith(ANNS)).isEmpty();
  }

  private Cli.Result erase(String number) throws Exception {
    return cli.run(on("erase"), number, "--yes");
  }

  private JsonObject export(String number) throws Exception {
    return cli.run(on("export"), number).expect(0).json();
  }
}
