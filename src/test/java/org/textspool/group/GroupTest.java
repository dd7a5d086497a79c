package org.textspool.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.search.Filter;
import org.textspool.search.MessageState;
import org.textspool.search.StoredMessage;
import org.textspool.store.Database;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Postgres;
import org.textspool.testing.Scene;

/** Real JVMs on one folder and one PostgreSQL, checked against the gateway's own log. */
@Tag("slow")
class GroupTest extends Scene {
  private static final int WORKERS = 8;

  @AutoClose private static Postgres postgres;

  @BeforeAll
  static void startDatabase() throws Exception {
    postgres = new Postgres();
  }

  @BeforeEach
  void useDatabase() {
    cli.set("TEXTSPOOL_DATABASE", postgres.url());
    gateway.answer(request -> Response.okAfter(30));
  }

  @Test
  void messagesArriveOnceEachAndEveryNodeSendsSome() throws Exception {
    List<String> texts = queue.fill(600);
    gateway.gather(3 * WORKERS);
    List<Integer> shares = new ArrayList<>();
    for (Cli.Child node : threeNodes()) {
      shares.add(node.finish().expect(0).count("sent"));
    }

    assertThat(gateway.texts().stream().sorted().toList())
        .isEqualTo(texts.stream().sorted().toList());
    assertThat(shares).allMatch(share -> share >= WORKERS);
    assertThat(cli.run(on("executions")).json().getJsonArray("executions")).hasSize(3);
    assertThat(cli.run(on("list"), "--sent").count("total")).isEqualTo(600);
  }

  @Test
  void theRateIsTheGroupsAndNotEachNodes() throws Exception {
    queue.fill(10);
    List<Cli.Child> nodes = threeNodes("--rate", "1/h", "--watch");
    await()
        .until(
            () ->
                drainer
                            .set("database", postgres.url())
                            .service()
                            .monitor()
                            .status()
                            .heartbeats()
                            .nodes()
                            .size()
                        == 3
                    && gateway.acceptedCount() > 0);
    await().during(Duration.ofSeconds(1)).until(() -> gateway.requests().size() == 1);
    assertThat(nodes).allMatch(node -> node.process().isAlive());
  }

  @Test
  void theOthersTakeOverFromANodeThatIsKilled() throws Exception {
    List<String> texts = queue.fill(400);
    List<Cli.Child> nodes = busyNodes();
    nodes.get(0).kill();
    gateway.release();
    finish(nodes.subList(1, 3), texts);
  }

  @Test
  void aFrozenNodeIsFencedOffAndJoinsAgain() throws Exception {
    List<String> texts = queue.fill(400);
    List<Cli.Child> nodes = busyNodes();
    nodes.get(0).signal("STOP");
    gateway.release();
    nodes.get(1).finish().expect(0);
    assertThat(Set.copyOf(gateway.texts())).hasSameSizeAs(texts);
    nodes.get(0).signal("CONT");
    finish(nodes, texts);
    assertThat(nodes.get(0).finish().err()).contains("joining again");
  }

  @Test
  void threeNodesSendEachRecipientsMessagesInOrderAndOneAtATime() throws Exception {
    List<String> texts = queue.fill(450);
    Set<String> inFlight = ConcurrentHashMap.newKeySet();
    List<String> overlapping = new CopyOnWriteArrayList<>();
    gateway.answer(
        request -> {
          String to = request.fields().get("to");
          if (!inFlight.add(to)) {
            overlapping.add(request.text());
          }
          Thread.sleep(20);
          inFlight.remove(to);
          return Response.OK;
        });

    finish(threeNodes("--ordered"), texts);

    assertThat(overlapping).isEmpty();
    assertThat(gateway.texts()).hasSameSizeAs(texts);
    assertInOrder();
  }

  @Test
  void aNodeThatFreezesInTheMiddleOfAWriteHoldsUpNobodyForGood() throws Exception {
    List<String> texts = queue.fill(600);
    List<Cli.Child> nodes = busyNodes("--ordered");
    Cli.Child frozen = nodes.get(0);

    // All three wait for their turn to write behind this one, so the frozen node gets it too.
    drainer
        .set("database", postgres.url())
        .wiring()
        .openStore()
        .database()
        .change(
            Database.Durability.LAZY,
            tx -> {
              gateway.release();
              while (tx.number(
                      "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
                  < 3) {
                LockSupport.parkNanos(10_000_000);
              }
              await().untilAsserted(() -> frozen.signal("STOP"));
            });

    nodes.get(1).finish().expect(0);
    nodes.get(2).finish().expect(0);
    assertThat(Set.copyOf(gateway.texts())).hasSameSizeAs(texts);
    assertInOrder();
    frozen.signal("CONT");
    finish(nodes, texts);
  }

  @Test
  void threeNodesTogetherKeepTheRateAndUseMostOfIt() throws Exception {

    List<Cli.Child> nodes = threeNodes("--rate", "40/s", "--watch");
    await().until(() -> queue.query("SELECT 1 FROM node_status", row -> true).size() == 3);
    long began = System.nanoTime();
    List<String> texts = queue.fill(400);
    awaitAccepted(400);
    cli.run(on("stop")).expect(0);
    finish(nodes, texts);

    // A busy machine can delay any request, so only the whole and the fastest hundred are judged.
    List<Long> times = gateway.requests().stream().map(FakeGateway.Seen::nanos).sorted().toList();
    assertThat(Duration.ofNanos(times.get(399) - began)).isGreaterThan(Duration.ofMillis(9950));
    assertThat(
            IntStream.range(0, 300)
                .mapToObj(i -> Duration.ofNanos(times.get(i + 100) - times.get(i))))
        .anyMatch(hundred -> hundred.toMillis() < 4000);
  }

  @Test
  void withoutTheDatabaseNodesStopSendingAndThenCarryOn() throws Exception {
    List<String> texts = queue.fill(400);
    List<Cli.Child> nodes = busyNodes();
    postgres.stop();
    gateway.release();
    int most = gateway.requests().size() + 3 * WORKERS;
    try {
      await().during(Duration.ofSeconds(5)).until(() -> gateway.requests().size() <= most);
    } finally {
      postgres.start();
    }
    finish(nodes, texts);
  }

  @Test
  void aDatabaseThatIsReadOnlyForAWhileIsWaitedFor() throws Exception {
    List<String> texts = queue.fill(20);
    gateway.answer(
        request -> {
          if (request.text().equals("m5")) {
            postgres.setReadOnly("on");
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS)
                .execute(() -> postgres.setReadOnly("off"));
          }
          return Response.OK;
        });
    assertThat(drainer.set("database", postgres.url()).run().problem()).isNull();
    assertThat(gateway.texts()).isEqualTo(texts);
  }

  @Test
  void movingIntoAGroupAndBackKeepsScheduleAndDoubts() throws Exception {
    queue.add("deferred", ANN);
    gateway.answer(request -> Response.of(500, "oops"));
    drainer.set("backoff", "1h").run();
    List<StoredMessage> before = deferred();
    assertThat(before).singleElement().matches(item -> item.attempts().inDoubt() == 3);

    assertThat(run().expect(0).count("notDue")).isEqualTo(1);
    assertThatThrownBy(drainer::run).hasMessageContaining("belongs to a group");
    assertThat(cli.run(on("status")).json().getJsonObject("counts").getInt("deferred"))
        .isEqualTo(1);
    cli.run(on("leave-group")).expect(0);
    assertThat(deferred()).isEqualTo(before);
    assertThat(gateway.requests()).hasSize(3);
  }

  @Test
  void statusRetryAndStopActOnTheWholeGroup() throws Exception {
    queue.add("a", ANN);
    gateway.answer(request -> Response.of(408, "later"));
    List<Cli.Child> nodes = threeNodes("--watch", "--backoff", "1h");
    await()
        .until(
            () ->
                cli.run(on("status")).json().getJsonArray("nodes").size() == 3
                    && queue.history("deferred").size() == 1
                    && queue.isAtRest());
    gateway.answer(request -> Response.OK);
    cli.run(on("retry"), "a.json").expect(0);
    awaitAccepted(1);
    assertThat(cli.run(on("stop")).count("stopped")).isEqualTo(3);
    finish(nodes, List.of("a"));
    assertThat(gateway.requests()).hasSize(4);
  }

  /** A recipient's texts are m1, m91, m181 and so on. */
  private void assertInOrder() {
    gateway.texts().stream()
        .map(text -> Integer.valueOf(text.substring(1)))
        .collect(Collectors.groupingBy(number -> number % 90))
        .values()
        .forEach(numbers -> assertThat(numbers).isSorted());
  }

  private List<StoredMessage> deferred() throws IOException {
    return drainer.finder().items(EnumSet.of(MessageState.DEFERRED), Filter.ANY, 10).shown();
  }

  private List<Cli.Child> threeNodes(Object... options) throws IOException {
    List<Cli.Child> nodes = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      nodes.add(
          cli.start(on("run"), "--url", gateway.url(), "--workers", WORKERS, List.of(options)));
    }
    return nodes;
  }

  /** They cannot finish until the gateway is released. */
  private List<Cli.Child> busyNodes(Object... options) throws IOException {
    cli.set("TEXTSPOOL_GROUP_LEASE", "8s");
    gateway.gather(3 * WORKERS);
    gateway.holdAfter(200);
    List<Cli.Child> nodes = threeNodes(options);
    awaitAccepted(3 * WORKERS + 1);
    return nodes;
  }

  private void finish(List<Cli.Child> nodes, List<String> texts) throws Exception {
    for (Cli.Child node : nodes) {
      node.finish().expect(0);
    }
    assertThat(Set.copyOf(gateway.texts())).isEqualTo(Set.copyOf(texts));
    assertThat(queue.recorded("in-doubt"))
        .hasSizeLessThanOrEqualTo(WORKERS)
        .containsAll(gateway.duplicates());
    assertThat(queue.waiting()).isEmpty();
  }
}
