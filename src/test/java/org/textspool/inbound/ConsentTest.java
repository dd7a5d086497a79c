package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.app.CallbackFactory;
import org.textspool.app.CallbackService;
import org.textspool.message.Reply;
import org.textspool.search.Page;
import org.textspool.search.StatusView;
import org.textspool.store.Database;
import org.textspool.store.ReplyTable;
import org.textspool.store.SpentKeys;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.TestQueue;
import org.textspool.util.Sha256;

/** Each path by which a person can ask to stop, and what is put before an operator. */
class ConsentTest extends ReplyScene {
  private static final String SECRET = "test-callback-secret-0123";

  @ParameterizedTest
  @ValueSource(strings = {"90d", "off"})
  void anUnclearReplyWaitsInStatusUntilAPersonDecides(String history) throws Exception {
    drainer.set("history", history);
    receive(
        text(ANN, "Stop by any time after 3"), text(BOB, "Stop 14 is closed"), text(BOB, "Thanks"));
    assertThat(collect())
        .extracting(Reply::possibleStop)
        .containsExactlyInAnyOrder(true, true, null);
    drainer.clock.advance("100d");
    database()
        .write(Database.Durability.LAZY, tx -> new ReplyTable(tx).prune(drainer.clock.instant()));

    assertThat(optedOut()).isEmpty();
    assertThat(events("possible-stop"))
        .hasSize(2)
        .allMatch(event -> event.getBoolean("possibleStop"));
    assertThat(drainer.service().monitor().health().summary()).contains("2 possible STOPs");
    assertThat(StatusView.of(drainer.service().monitor().status(), null).possibleStops())
        .isEqualTo(2);

    for (Reply reply : undecided()) {
      if (reply.from().equals(ANN)) {
        drainer.service().optOuts().confirm(reply.id(), "", "eve");
      } else {
        drainer.service().optOuts().dismiss(reply.id());
      }
    }
    assertThat(optedOut()).containsExactly(ANN);
    assertThat(drainer.service().monitor().health().summary()).doesNotContain("STOP");
    receive(text(ANN, "START"));
    assertThat(optedOut()).isEmpty();
  }

  @Test
  void aStopInDataOrWithAPartMissingIsPutBeforeAPerson() throws Exception {
    receive(text(ANN, "53544f50").asBinary(), text(BOB, "please stop").asPart("1", 2, 2));
    drainer.clock.advance("1h");
    upkeep();
    assertThat(optedOut()).isEmpty();
    assertThat(undecided()).extracting(Reply::from).containsExactlyInAnyOrder(ANN, BOB);
  }

  @Test
  void yesLiftsNothingUnlessTheGatewayTookItForAStart() throws Exception {
    twilio();
    receive(text(ANN, "Cancel"), text(ANN, "YES"));
    call(
        CallbackService.Route.INCOMING,
        "MessageSid=1&From=%2B12025550102&Body=Genug&OptOutType=STOP");
    assertThat(optedOut()).containsExactlyInAnyOrder(ANN, BOB);

    call(
        CallbackService.Route.INCOMING,
        "MessageSid=2&From=%2B12025550101&Body=Yes&OptOutType=START");
    assertThat(optedOut()).containsExactly(BOB);
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void aReceiptThatSaysUnsubscribedOptsOutOnce(boolean early, boolean withOurId) throws Exception {
    twilio();
    queue.add("a", ANN);
    AtomicReference<String> receipt = new AtomicReference<>();
    gateway.answer(
        request -> {
          String id =
              database()
                  .read(tx -> tx.query("SELECT id FROM message", row -> row.text("id")))
                  .get(0);
          receipt.set(
              "MessageSid=SM1&MessageStatus=undelivered&ErrorCode=21610&id="
                  + (withOurId ? id : ""));
          if (early) {
            call(CallbackService.Route.RECEIPT, receipt.get());
          }
          return FakeGateway.Response.of(201, "{\"sid\":\"SM1\"}");
        });
    drainer.run();
    if (!early) {
      call(CallbackService.Route.RECEIPT, receipt.get());
    }
    assertThat(optedOut()).containsExactly(ANN);

    drainer.service().optOuts().remove(ANN, "eve");
    call(CallbackService.Route.RECEIPT, receipt.get());
    assertThat(optedOut()).isEmpty();
  }

  @Test
  void aCustomGatewayCanSayThatSomeoneOptedOut() throws Exception {
    drainer.set("callback-secret", SECRET).set("when-opted-out", "kind=out");
    drainer.set("incoming-from-at", "from").set("incoming-text-at", "text");
    call(CallbackService.Route.INCOMING, "from=%2B12025550101&text=Genug&kind=out");
    call(CallbackService.Route.INCOMING, "from=%2B12025550102&text=Genug&kind=text");
    assertThat(optedOut()).containsExactly(ANN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "DE", "US"})
  void jasminsSenderNeedsNoPlus(String region) throws Exception {
    drainer.set("gateway", "jasmin").set("username", "user").set("password", "test-password");
    drainer.set("callback-secret", SECRET).set("region", region);
    call(CallbackService.Route.INCOMING, "id=1&from=4915112345678&to=4915100000000&content=STOP");
    assertThat(optedOut()).containsExactly("+4915112345678");
    assertThat(undecided()).isEmpty();
  }

  @Test
  void ofAnUnclearSenderEveryReadingThatWasWrittenToIsOptedOut() throws Exception {
    queue.add("ann", ANN);
    queue.add("london", "+442025550101");
    queue.add("same-ending", "+12125550101");
    drainer.set("region", "GB").run();

    receive(text("2025550101", "STOP"), text("2025550102", "STOP"));

    assertThat(optedOut()).containsExactlyInAnyOrder(ANN, "+442025550101");
    assertThat(undecided()).extracting(Reply::from).containsExactly("2025550102", "2025550101");
    String id = undecided().get(0).id();
    assertThatThrownBy(() -> drainer.service().optOuts().confirm(id, "", "eve"))
        .hasMessageContaining("give the number");
    assertThat(drainer.service().optOuts().confirm(id, BOB, "eve").number()).isEqualTo(BOB);
  }

  @ParameterizedTest
  @CsvSource({
    "+5215555550101, +525555550101",
    "+525555550101, +5215555550101",
    "+5491155550101, +541155550101",
    "+541155550101, +5491155550101",
    "+551185550101, +5511985550101",
    "+22997550101, +2290197550101"
  })
  void aStopHoldsUnderEverySpellingOfThePhone(String one, String other) throws Exception {
    receive(text(one, "STOP"));
    queue.add("unwanted", other);
    drainer.run();

    assertThat(gateway.requests()).isEmpty();
    assertThat(queue.reasonOf("failed/unwanted.json")).contains("opt-out");
    assertThat(drainer.service().optOuts().list(other, Page.ALL).total()).isEqualTo(1);
    assertThat(
            drainer
                .service()
                .conversations()
                .list(drainer.service().wantedReplies(Map.of("from", other)), Page.ALL)
                .total())
        .isEqualTo(1);
    assertThat(cli.run(on("list"), "--to", one).out()).contains("unwanted.json");
    receive(text(other, "START"));
    assertThat(optedOut()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"+54 11 5555 0101", "+5411*"})
  void soDoesTheOperatorsFile(String line) throws Exception {
    queue.add("unwanted", "+5491155550101");
    drainer.set("opt-out", Files.writeString(folder.resolve("list"), line + "\n").toString()).run();
    assertThat(queue.reasonOf("failed/unwanted.json")).contains("opt-out");
  }

  @ParameterizedTest
  @CsvSource({"recipient-rate, 1/h,", "repeat-window, 1h,", "dedup-for, 1h, k"})
  void soDoLimitsAndKeys(String setting, String value, String key) throws Exception {
    for (String to : List.of("+541155550101", "+5491155550101")) {
      queue.put(to.substring(1) + ".json", key == null ? TestQueue.json(to, "Hola") : keyed(to));
    }
    drainer.set(setting, value).run();
    assertThat(gateway.requests()).hasSize(1);
  }

  @Test
  void aKeyThatWasImportedUnderAnotherSpellingIsStillSpent() throws Exception {
    SpentKeys.Spent sent = new SpentKeys.Spent(Sha256.firstLong("Hola"), SpentKeys.SENT, "");
    database()
        .change(
            Database.Durability.LAZY,
            tx ->
                new SpentKeys(tx)
                    .spend(
                        Sha256.firstLong("key\n+541155550101\nk"),
                        sent,
                        drainer.clock.instant(),
                        Duration.ofDays(1)));
    queue.put("again.json", keyed("+541155550101"));
    drainer.run();
    assertThat(gateway.requests()).isEmpty();
  }

  private static String keyed(String to) {
    return "{\"to\":\"" + to + "\",\"text\":\"Hola\",\"dedupKey\":\"k\"}";
  }

  private List<Reply> undecided() throws IOException {
    return drainer.service().replies().undecided(Page.ALL).replies();
  }

  /** With an API key, so that calls need no signature. */
  private void twilio() {
    drainer.set("gateway", "twilio").set("from", OURS).set("callback-secret", SECRET);
    drainer.set("url", gateway.base() + "/2010-04-01/Accounts/AC1/Messages.json");
    drainer.set("username", "SK" + "0".repeat(32)).set("password", "test-password");
    drainer.set("public-url", gateway.base());
  }

  private void call(CallbackService.Route route, String fields) {
    CallbackService service =
        new CallbackService(name -> new CallbackFactory().endpoint(drainer.wiring(), name));
    assertThatCode(
            () ->
                service.take(
                    "default",
                    route,
                    gateway.base(),
                    "token=" + SECRET + "&" + fields,
                    name -> "",
                    InputStream.nullInputStream()))
        .doesNotThrowAnyException();
  }
}
