package org.textspool.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.events.StoredLine;

class PendingEventsTest {
  private final Deque<HookEvent> unread = new ArrayDeque<>();
  private final List<HookEvent> taken = new ArrayList<>();
  private final List<HookEvent> setAside = new ArrayList<>();
  private PendingEvents pending = new PendingEvents(List.of());
  private Instant now = Instant.EPOCH;
  private int events;
  private int tries;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void aFlakyReceiverGetsEachMessagesEventsInOrderThroughRestarts(int seed) {
    Random random = new Random(seed);
    List<HookEvent> all = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      all.add(write("m" + random.nextInt(20)));
    }
    for (int round = 0; round < 300; round++) {
      serve(
          5,
          event ->
              random.nextInt(4) > 0
                  ? Answer.TAKEN
                  : Answer.of(
                      random.nextBoolean() ? Answer.Kind.FAILED : Answer.Kind.UNAVAILABLE, ""));
      pending = random.nextBoolean() ? new PendingEvents(pending.stored()) : pending;
    }
    assertThat(taken.stream().collect(Collectors.groupingBy(HookEvent::subject)))
        .isEqualTo(all.stream().collect(Collectors.groupingBy(HookEvent::subject)));
  }

  @Test
  void anEventThatAlwaysFailsDelaysNoOtherAndIsGivenUp() {
    HookEvent bad = write("bad");
    for (int i = 1; i <= 60; i++) {
      write("m" + i);
      serve(30, event -> event.equals(bad) ? Answer.of(Answer.Kind.FAILED, "") : Answer.TAKEN);
      assertThat(taken).hasSize(i);
    }
    assertThat(setAside).containsExactly(bad);
  }

  @Test
  void aReceiverThatFailsAllIsTriedRarelyAndNothingIsGivenUp() {
    for (int i = 0; i < 500; i++) {
      write("m" + i);
    }
    serve(3600, event -> Answer.of(Answer.Kind.BAD_REQUEST, ""));
    assertThat(tries).isLessThan(150);
    serve(61, event -> Answer.TAKEN);
    assertThat(taken).hasSize(500);
  }

  @Test
  void retryAfterIsHonouredEvenInAHurry() {
    write("a");
    serve(1, event -> new Answer(Answer.Kind.UNAVAILABLE, "", Duration.ofSeconds(100)));
    pending.hurry();
    serve(99, event -> Answer.TAKEN);
    assertThat(taken).isEmpty();
    serve(1, event -> Answer.TAKEN);
    assertThat(taken).hasSize(1);
  }

  private HookEvent write(String id) {
    unread.add(
        HookEvent.of(
                new StoredLine(
                    "{\"event\":\"deferred\",\"id\":\"%s\",\"execution\":%d}"
                        .formatted(id, ++events)))
            .orElseThrow());
    return unread.getLast();
  }

  private void serve(int seconds, Function<HookEvent, Answer> receiver) {
    for (Instant end = now.plusSeconds(seconds); now.isBefore(end); ) {
      HookEvent event = pending.due(now).orElse(null);
      if (event != null) {
        tries++;
        Answer answer = receiver.apply(event);
        if (pending.onAnswer(event, answer, now)) {
          setAside.add(event);
        } else if (answer.equals(Answer.TAKEN)) {
          taken.add(event);
        }
      } else if (pending.wantsMore(now) && !unread.isEmpty()) {
        pending.add(unread.remove());
      } else {
        now = now.plusSeconds(1);
      }
    }
  }
}
