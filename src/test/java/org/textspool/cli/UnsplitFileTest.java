package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;

/** A file for several recipients that no run has split yet. */
class UnsplitFileTest extends Scene {
  private static final String CAT = "+12025550103";

  @ParameterizedTest
  @ValueSource(strings = {ANN, BOB, CAT})
  void itIsFoundByEachNumberAndADropTakesOnlyThatOne(String number) throws Exception {
    addFor(ANN, BOB, CAT);

    assertThat(cli.run(on("list"), "--to", number).expect(0).count("total")).isEqualTo(1);
    assertThat(cli.run(on("list"), "--to", "+12025550199").count("total")).isZero();
    assertThat(cli.run(on("find"), number.substring(2)).expect(0).out()).contains("all.json");
    assertThat(cli.run(on("drop"), "--to", number, "--ref", "other").count("done")).isZero();
    assertThat(queue.waiting()).hasSize(1);

    assertThat(cli.run(on("drop"), "--to", number).expect(0).count("done")).isEqualTo(1);
    drainer.run();

    assertThat(gateway.requests())
        .extracting(FakeGateway.Seen::to)
        .hasSize(2)
        .doesNotContain(number)
        .doesNotHaveDuplicates();
    assertThat(queue.history("dropped"))
        .extracting(event -> event.getString("to"))
        .containsExactly(number);
  }

  @Test
  void aListIsLookedIntoAndNobodyGetsTwoWhereTheCommandLacksIt() throws Exception {
    addFor("oncall", ANN, BOB);
    cli.run(on("drop"), "--to", BOB).expect(0);
    cli.run(on("hold"), "--all").expect(0);
    cli.run(on("retry"), "--held").expect(0);
    cli.set("TEXTSPOOL_RECIPIENTS_ONCALL", ANN + "," + CAT);
    assertThat(cli.run(on("hold"), "--to", CAT).expect(0).count("done")).isEqualTo(1);

    drainer.set("recipients.oncall", ANN + "," + CAT).run();

    assertThat(gateway.requests()).extracting(FakeGateway.Seen::to).containsExactly(ANN);
    assertThat(queue.held()).hasSize(1);
  }

  @Test
  void whatWasHeldCanBeReleasedForOnePerson() throws Exception {
    addFor(ANN, BOB, CAT);
    assertThat(cli.run(on("hold"), "all.json").expect(0).count("done")).isEqualTo(3);

    cli.run(on("retry"), "--to", BOB).expect(0);
    drainer.run();

    assertThat(gateway.requests()).extracting(FakeGateway.Seen::to).containsExactly(BOB);
  }

  @Test
  void oneThatWasMovedAsideByHandIsNeitherMissedNorDroppedForAll() throws Exception {
    Files.move(
        addFor(ANN, BOB), Files.createDirectory(queue.root().resolve("held")).resolve("all.json"));

    assertThat(cli.run(on("drop"), "--to", BOB).expect(2).err()).contains("several recipients");
    assertThat(queue.held()).containsExactly("all.json");
  }

  private Path addFor(String... to) throws IOException {
    return queue.put(
        "all.json", "{\"to\":[\"" + String.join("\",\"", to) + "\"],\"text\":\"x\",\"ref\":\"r\"}");
  }
}
