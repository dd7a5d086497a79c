package org.textspool.job;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.message.InDoubtPolicy;
import org.textspool.store.Attempt;
import org.textspool.testing.Crashes;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;

/**
 * Producers, people, crashes and a moody gateway take seeded turns at one queue. What reached the
 * gateway is then held against a model that knows only what each was told.
 */
class ModelTest extends Scene {
  private static final List<String> NUMBERS = List.of(ANN, BOB, "+12025550103");

  /** By text, in the order of queueing. */
  private final Map<String, Queued> queued = new LinkedHashMap<>();

  private final Set<String> withdrawn = new HashSet<>();
  private final Set<String> outOfLine = new HashSet<>();
  private Random random;

  private record Queued(String to, String key, Instant sendAt) {}

  @ParameterizedTest
  @CsvSource({
    "1, resend, false, ",
    "2, hold, false, ",
    "3, resend, true, ",
    "4, hold, true, 3/h",
    "5, reroute, false, 3/h"
  })
  void nothingIsLostDoubledUnannouncedOrSentOutOfTurn(
      long seed, String policy, boolean ordered, String rate) throws Exception {
    random = new Random(Long.getLong("seed", 0) * 100 + seed);
    drainer.set("in-doubt", policy).set("ordered", "" + ordered).set("workers", "3");
    drainer.set("recipient-rate", requireNonNullElse(rate, "")).set("retry-for", "300d");
    drainer.set("dedup-for", "300d").set("give-up-after", "1s");
    drainer.set("gateway.other.url", gateway.url()).set("fallback", "other");
    Random moods = new Random(random.nextLong());
    List<Response> replies =
        List.of(
            Response.CUT,
            Response.of(503, "later"),
            Response.of(429, "slow"),
            Response.of(400, "no"));
    gateway.answer(request -> moods.nextInt(3) == 0 ? replies.get(moods.nextInt(4)) : Response.OK);
    for (int step = 0; step < 70; step++) {
      step(InDoubtPolicy.valueOf(policy.toUpperCase(Locale.ROOT)));
    }
    gateway.answer(request -> Response.OK);
    for (int day = 0; day < 40 && (day == 0 || !queue.waiting().isEmpty()); day++) {
      drainer.clock.advance("1d");
      drainer.run();
    }
    checkFates(policy);
    checkKeysAndIds();
    if (ordered) {
      checkOrder();
    }
  }

  private void step(InDoubtPolicy policy) throws Exception {
    List<String> waiting = queue.waiting();
    String file = waiting.isEmpty() ? null : waiting.get(random.nextInt(waiting.size()));
    int deed = random.nextInt(20);
    if (deed < 9 || file == null) {
      add();
    } else if (deed < 12) {
      drainer.run();
    } else if (deed == 12) {
      drainer.clock.advance("2h");
    } else if (deed < 15) {
      // As a copy of the whole queue would leave it.
      drainer.run();
      Path path = queue.root().resolve(file);
      if (Files.exists(path)) {
        queue.put(file, Files.readString(path));
      }
    } else if (deed == 15) {
      Files.delete(queue.root().resolve(file));
      withdrawn.add(file.replace(".json", ""));
    } else if (deed == 16) {
      crash(file, policy);
    } else {
      act(List.of("hold", "drop", "retry").get(deed - 17), file);
    }
  }

  private void add() throws IOException {
    String text = "t" + queued.size();
    Queued message =
        new Queued(
            NUMBERS.get(random.nextInt(NUMBERS.size())),
            random.nextInt(3) == 0 ? "key" + random.nextInt(3) : text,
            drainer.clock.instant().plusSeconds(random.nextInt(6) == 0 ? 3600 : -1));
    queued.put(text, message);
    if (message.sendAt().isAfter(drainer.clock.instant())) {
      outOfLine.add(text);
    }
    queue.add(text, message.to(), "dedupKey", message.key(), "sendAt", message.sendAt().toString());
  }

  /** Only of a message that no key could have kept from its request. */
  private void crash(String file, InDoubtPolicy policy) throws Exception {
    String text = file.replace(".json", "");
    if (queued.get(text).key().equals(text)) {
      Crashes.inFlight(
          drainer.wiring(), file, Attempt.leaving(drainer.clock.instant(), 1, "default", policy));
      drainer.run();
    }
  }

  private void act(String verb, String waiting) throws Exception {
    List<String> files = verb.equals("retry") ? queue.failed() : List.of(waiting);
    for (String file : files) {
      cli.run(on(verb), file).expect(0);
      outOfLine.add(file.replace(".json", ""));
    }
  }

  private void checkFates(String policy) throws IOException {
    assertThat(queue.waiting()).isEmpty();
    assertThat(queue.root().resolve(".textspool/claimed")).isEmptyDirectory();
    List<String> ends = new ArrayList<>(queue.recorded("sent"));
    ends.addAll(queue.recorded("dropped"));
    ends.addAll(withdrawn);
    Stream.concat(queue.failed().stream(), queue.held().stream())
        .forEach(file -> ends.add(file.replace(".json", "")));
    assertThat(ends).containsExactlyInAnyOrderElementsOf(queued.keySet());
    assertThat(gateway.texts()).containsAll(queue.recorded("sent"));
    List<String> unexplained = new ArrayList<>(gateway.duplicates());
    if (!policy.equals("hold")) {
      queue.recorded("in-doubt").forEach(unexplained::remove);
    }
    assertThat(unexplained).isEmpty();
  }

  private void checkKeysAndIds() throws IOException {
    assertThat(queue.recorded("sent").stream().map(queued::get).map(sent -> sent.to() + sent.key()))
        .doesNotHaveDuplicates();
    Map<String, Set<String>> ids =
        gateway.requests().stream()
            .collect(
                Collectors.groupingBy(
                    FakeGateway.Seen::text,
                    Collectors.mapping(
                        seen -> seen.header("Idempotency-Key"), Collectors.toSet())));
    assertThat(ids.values()).doesNotHaveDuplicates().allSatisfy(own -> assertThat(own).hasSize(1));
  }

  /** A message that waited for its time, or that a person moved, has left its place in line. */
  private void checkOrder() throws IOException {
    Map<String, Instant> sentAt = new HashMap<>();
    queue
        .history("sent")
        .forEach(
            sent ->
                sentAt.put(
                    sent.getString("file").replace(".json", ""),
                    Instant.parse(sent.getString("time"))));
    sentAt.forEach(
        (text, time) -> assertThat(time).isAfter(queued.get(text).sendAt().minusMillis(1)));
    for (String number : NUMBERS) {
      List<Integer> order =
          queue.recorded("sent").stream()
              .filter(text -> queued.get(text).to().equals(number) && !outOfLine.contains(text))
              .map(text -> Integer.valueOf(text.substring(1)))
              .toList();
      assertThat(order).isSorted();
    }
  }
}
