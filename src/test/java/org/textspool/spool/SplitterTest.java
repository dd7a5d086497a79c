package org.textspool.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.textspool.group.Membership;
import org.textspool.message.FileName;
import org.textspool.testing.Crashes;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;

class SplitterTest extends Scene {
  private static final FileName PAGE = FileName.typed("page.json");

  /** The claim, three parts written, the draft synced, the commit, three moves and the deletion. */
  private static final int STEPS = 10;

  /** Not an IOException, so that nothing is tidied up, as after a kill. */
  private static final class Killed extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  static IntStream steps() {
    return IntStream.rangeClosed(1, STEPS);
  }

  @ParameterizedTest
  @MethodSource("steps")
  void aSplitThatIsCutOffAtAnyStepReachesEachPersonOnce(int step) throws Exception {
    try (Membership member = Crashes.join(drainer.wiring())) {
      assertThatThrownBy(
              () ->
                  split(
                      member,
                      at(
                          step,
                          () -> {
                            throw new Killed();
                          })))
          .isInstanceOf(Killed.class);
    }
    assertEachGetsItOnce();
  }

  @ParameterizedTest
  @MethodSource("steps")
  void anOwnerWhoseClaimsAreTakenOverAtAnyStepDoublesNobody(int step) throws Exception {

    try (Membership member = Crashes.join(drainer.wiring())) {
      Path own = member.claims().folder();
      File taken = new File(own + ".another");
      Runnable takeOver = () -> assertThat(own.toFile().renameTo(taken)).isTrue();
      assertThatThrownBy(() -> split(member, at(step, takeOver))).isInstanceOf(IOException.class);
    }

    assertEachGetsItOnce();
  }

  @Test
  void everyStepIsAmongThoseThatAreCutOff() throws Exception {
    AtomicInteger steps = new AtomicInteger();
    try (Membership member = Crashes.join(drainer.wiring())) {
      assertThat(split(member, steps::incrementAndGet)).hasSize(3);
    }
    assertThat(steps).hasValue(STEPS);
  }

  private void assertEachGetsItOnce() throws Exception {
    drainer.run();
    assertThat(gateway.requests())
        .extracting(FakeGateway.Seen::to)
        .containsExactlyInAnyOrder(ANN, BOB);
    assertThat(queue.failed()).containsExactly("page.json");
    assertThat(queue.waiting()).isEmpty();
    assertThat(drainer.wiring().layout().claimed()).isEmptyDirectory();
  }

  private static Runnable at(int step, Runnable mishap) {
    AtomicInteger steps = new AtomicInteger();
    return () -> {
      if (steps.incrementAndGet() == step) {
        mishap.run();
      }
    };
  }

  private List<FileName> split(Membership member, Runnable afterStep) throws IOException {
    Path file =
        queue.put(
            "page.json", "{\"to\":[\"%s\",\"+1202\",\"%s\"],\"text\":\"x\"}".formatted(ANN, BOB));
    byte[] content = Files.readAllBytes(file);
    return new Splitter(member.claims(), afterStep)
        .split(
            PAGE,
            FileVersion.of(file).orElseThrow(),
            content,
            drainer.wiring().reader().parts("page.json", content));
  }
}
