package org.textspool.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.textspool.message.Recipient;
import org.textspool.testing.TestQueue;
import org.textspool.util.Disk;

class OptOutLogTest {
  private static final Recipient ANN = new Recipient(TestQueue.ANN);
  private static final Recipient BOB = new Recipient(TestQueue.BOB);

  @TempDir Path queue;

  @Test
  void anotherReaderFollowsEveryChange() throws Exception {
    OptOutLog reader = log();
    Set<Recipient> model = new LinkedHashSet<>();
    List<Recipient> all =
        new ArrayList<>(List.of(new Recipient("012"), new Recipient("12"), new Recipient("+12")));
    IntStream.range(100, 200).forEach(i -> all.add(new Recipient("+12025550" + i)));
    Random random = new Random(3);
    new QueueLayout(queue).prepare();
    for (int step = 0; step < 600; step++) {
      Recipient number = all.get(random.nextInt(all.size()));
      OptOutChange.Kind kind = OptOutChange.Kind.values()[random.nextInt(3)];
      if (kind != OptOutChange.Kind.NOTED) {
        model.remove(number);
      }
      if (kind == OptOutChange.Kind.ADDED) {
        model.add(number);
      }
      append(change(number, kind).toJson() + "\n");
      reader.refresh();
      assertThat(all.stream().filter(reader::contains))
          .hasSameSizeAs(model)
          .allMatch(model::contains);
    }
    List<Recipient> newestFirst = new ArrayList<>(model);
    Collections.reverse(newestFirst);
    assertThat(log().find(address -> true, 2, 5).shown())
        .extracting(OptOutChange::number)
        .isEqualTo(newestFirst.subList(2, 7));
  }

  @Test
  void theFirstOptOutOfAQueueCountsAtOnce() throws Exception {
    OptOutLog reader = log();
    reader.refresh();
    reader.refresh();
    add(ANN);
    reader.refresh();
    assertThat(reader.contains(ANN)).isTrue();
  }

  @Test
  void aLineThatWasCutOffDoesNotCountAndSpoilsNoOther() throws Exception {
    new QueueLayout(queue).prepare();
    append(change(ANN, OptOutChange.Kind.ADDED).toJson());
    OptOutLog reader = log();
    reader.refresh();
    add(BOB);
    reader.refresh();
    assertThat(Stream.of(ANN, BOB).filter(reader::contains)).containsExactly(BOB);
  }

  @Test
  void aDamagedLineIsNamedAndAMendedFileIsReadAfresh() throws Exception {
    add(ANN);
    OptOutLog reader = log();
    append("rubbish\n");
    assertThatThrownBy(reader::refresh).hasMessageContaining("line 2 is damaged");
    Disk.replace(reader.file(), change(BOB, OptOutChange.Kind.ADDED).toJson() + "\n");
    reader.refresh();
    assertThat(Stream.of(ANN, BOB).filter(reader::contains)).containsExactly(BOB);
  }

  private OptOutLog log() {
    return new OptOutLog(new QueueLayout(queue));
  }

  private void add(Recipient number) throws IOException {
    log().change(number, standing -> Optional.of(change(number, OptOutChange.Kind.ADDED)));
  }

  private void append(String text) throws IOException {
    Files.writeString(log().file(), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private static OptOutChange change(Recipient number, OptOutChange.Kind kind) {
    return new OptOutChange(
        number,
        kind,
        Instant.EPOCH,
        OptOutChange.Source.OPERATOR,
        "für\nimmer",
        "eve",
        Instant.EPOCH,
        null);
  }
}
