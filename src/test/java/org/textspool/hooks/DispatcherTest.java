package org.textspool.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.fail;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.events.Event;
import org.textspool.events.EventTypes;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.HookStatus;
import org.textspool.events.MessageEvent;
import org.textspool.hooks.HookResponse.Kind;
import org.textspool.store.Events;
import org.textspool.store.HookBacklog;
import org.textspool.store.HookTable;
import org.textspool.store.Outages;
import org.textspool.store.Outbox;
import org.textspool.testing.StoreScene;
import org.textspool.testing.TestClock;
import org.textspool.util.JsonText;

/** The outbox and its way to a receiver, on SQLite. */
class DispatcherTest extends StoreScene {
  private final TestClock clock = new TestClock(Instant.parse("2027-01-15T08:00:00.120Z"));
  private final List<HookEvent> taken = new ArrayList<>();
  private final List<String> news = new ArrayList<>();

  private Dispatcher dispatcher;
  private int events;
  private int tries;

  @BeforeEach
  void register() throws IOException {
    change(tx -> new HookTable(tx).register("shop", List.of()));
    restart();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aFlakyReceiverGetsEachMessagesEventsInOrderThroughRestarts(int seed) throws Exception {
    Random random = new Random(seed);
    for (int i = 0; i < 120; i++) {
      write("m" + random.nextInt(12));
    }

    while (status().backlog() > 0) {
      serve(
          5,
          event ->
              random.nextInt(4) > 0
                  ? Kind.TAKEN
                  : random.nextBoolean() ? Kind.FAILED : Kind.UNAVAILABLE);
      if (random.nextBoolean()) {
        restart();
      }
    }

    assertThat(taken).hasSize(120).doesNotHaveDuplicates();
    assertThat(
            taken.stream()
                .map(DispatcherTest::data)
                .collect(Collectors.groupingBy(data -> data.getString("id")))
                .values())
        .allSatisfy(
            all ->
                assertThat(all.stream().map(data -> data.getInt("execution")).toList()).isSorted());
  }

  @Test
  void anEventThatAlwaysFailsDelaysNoOtherAndIsGivenUp() throws Exception {
    write("bad");
    for (int i = 1; i <= 60; i++) {
      write("m" + i);
      serve(30, event -> event.body().contains("bad") ? Kind.FAILED : Kind.TAKEN);
      assertThat(taken).hasSize(i);
    }

    assertThat(List.of(status().backlog(), status().setAside())).containsExactly(0L, 1L);
    assertThat(news).anyMatch(line -> line.contains("message.deferred of bad"));
  }

  @Test
  void aReceiverThatFailsAllIsTriedRarelyAndNothingIsGivenUp() throws Exception {
    for (int i = 0; i < 300; i++) {
      write("m" + i);
    }

    serve(3600, event -> Kind.BAD_REQUEST);
    assertThat(tries).isLessThan(150);
    assertThat(status().failing()).isTrue();
    assertThat(status().oldestSeconds()).isEqualTo(3600);

    serve(61, event -> Kind.TAKEN);
    assertThat(taken).hasSize(300);
    assertThat(news).last().isEqualTo("hook shop takes its events again");
  }

  @Test
  void anEventThatFailsForThreeDaysIsSetAsideUntilItIsResentOrCleared() throws Exception {
    write("a");
    write("b");
    serve(1, event -> Kind.FAILED);
    clock.advance("73h");
    serve(1, event -> Kind.FAILED);
    List<HookBacklog.SetAside> aside =
        store.database().read(tx -> new HookBacklog(tx, "shop").setAside(1, 10));
    assertThat(aside).singleElement().asString().contains("b.json", "why");

    change(tx -> new HookBacklog(tx, "shop").resend());
    serve(61, event -> event.body().contains("a.json") ? Kind.TAKEN : Kind.NEVER);
    assertThat(List.of((long) taken.size(), status().setAside())).containsExactly(1L, 1L);

    change(tx -> new HookBacklog(tx, "shop").clear());
    assertThat(status().needsAttention()).isFalse();
  }

  @Test
  void retryAfterIsHonouredEvenInAHurry() throws Exception {
    write("a");
    dispatcher.round(
        event -> Optional.of(new HookResponse(Kind.UNAVAILABLE, "", Duration.ofSeconds(100))));
    dispatcher.hurry();

    serve(100, event -> Kind.TAKEN);
    assertThat(taken).isEmpty();
    serve(1, event -> Kind.TAKEN);
    assertThat(taken).hasSize(1);
  }

  @Test
  void aServerThatWasFrozenDoesNotDeleteTheEventThatHasTakenItsOnesNumber() throws Exception {
    write("a");

    dispatcher.round(
        event -> {
          restart();
          serve(1, same -> Kind.TAKEN);
          write("b");
          return Optional.of(HookResponse.TAKEN);
        });

    assertThat(status().backlog()).isOne();
  }

  @Test
  void anEventOfAWriteThatFailsIsNeverHandedOver() throws Exception {
    assertThatThrownBy(
            () ->
                change(
                    tx -> {
                      new Outages(tx).down("main", "no credit", clock.instant());
                      throw new IOException("later in the same write");
                    }))
        .hasMessageContaining("later");

    assertThat(status().backlog()).isZero();
  }

  @Test
  void anOutageIsToldOnceAndIdsFollowFromWhatHappened() throws Exception {
    for (int i = 0; i < 2; i++) {
      change(tx -> new Outages(tx).down("main", "no credit", clock.instant()));
    }
    for (int i = 0; i < 2; i++) {
      change(tx -> new Outages(tx).up("main", clock.instant()));
    }
    write("a");

    serve(1, event -> Kind.TAKEN);

    assertThat(taken)
        .extracting(HookEvent::type)
        .containsExactly("gateway.down", "gateway.up", "message.deferred");
    assertThat(taken.get(1).body())
        .isEqualTo(
            """
            {"type":"gateway.up","timestamp":"2027-01-15T08:00:00.120Z","data":{\
            "time":"2027-01-15T08:00:00.120Z","event":"gateway-up","gateway":"main",\
            "reason":"no credit"}}\
            """);
    // Receivers know events by these ids, also across an upgrade.
    assertThat(taken.get(1).id()).isEqualTo("evt_159e1a612e53ce8f554a95761319818f");
    assertThat(taken.get(2).id()).isEqualTo("evt_4a11f5c9a792581eaef3efa0888330d2");
  }

  @Test
  void aHookKeepsOnlyItsTypesAndNothingOnceItIsRemoved() throws Exception {
    write("a");
    change(tx -> new Outages(tx).down("main", "no credit", clock.instant()));

    change(tx -> new HookTable(tx).register("shop", List.of("message.sent", "gateway.down")));
    write("b");
    assertThat(status().backlog()).isOne();

    change(tx -> new HookTable(tx).remove("shop"));
    change(
        tx -> new Outbox(tx).post(EventTypes.GATEWAY_DOWN, clock.instant(), json -> fail("built")));
    change(tx -> new HookTable(tx).register("shop", List.of()));
    assertThat(status().backlog()).isZero();
  }

  @Test
  void eventsExpireByWholeDaysAfterThirtyOrTheHistorysLength() throws Exception {
    for (String id : List.of("a", "b", "c")) {
      write(id);
      clock.advance("1d");
    }
    clock.advance("29d");

    expire(Duration.ofDays(40));
    assertThat(news).isEmpty();
    expire(Duration.ZERO);

    assertThat(news).hasSize(2).first().asString().contains("hook shop", "2027-01-15", "30 days");
    assertThat(List.of(status().backlog(), status().lostDays())).containsExactly(1L, 2L);
  }

  private void expire(Duration history) throws IOException {
    new HookExpiry(store.database(), new HistoryPolicy(history, false), news::add)
        .apply(clock.instant());
  }

  private static JsonObject data(HookEvent event) {
    return JsonText.parse(event.body()).orElseThrow().getJsonObject("data");
  }

  private void restart() throws IOException {
    dispatcher = new Dispatcher("shop", store.database(), clock, news::add);
    dispatcher.hurry();
  }

  private HookStatus status() throws IOException {
    return store.database().read(tx -> new HookTable(tx).statuses(clock.instant())).get(0);
  }

  private void write(String id) throws IOException {
    MessageEvent event =
        new MessageEvent(
            clock.instant(), Event.DEFERRED, id, id + ".json", ++events, null, null, "", null, "");
    change(tx -> new Events(tx, new HistoryPolicy(Duration.ZERO, false)).add(event));
  }

  private void serve(int seconds, Function<HookEvent, Kind> receiver)
      throws IOException, InterruptedException {
    Dispatcher.Call call =
        event -> {
          tries++;
          Kind kind = receiver.apply(event);
          if (kind == Kind.TAKEN) {
            taken.add(event);
          }
          return Optional.of(HookResponse.of(kind, "why"));
        };
    for (Instant end = clock.instant().plusSeconds(seconds); clock.instant().isBefore(end); ) {
      if (!dispatcher.round(call)) {
        clock.advance("1s");
      }
    }
  }
}
