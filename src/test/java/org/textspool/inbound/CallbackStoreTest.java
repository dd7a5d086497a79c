package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Receipt;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.SpillFolder;
import org.textspool.store.DatabaseException;
import org.textspool.store.Store;
import org.textspool.testing.Programs;

class CallbackStoreTest {
  private static final Instant NOW = Instant.parse("2027-01-15T10:00:00.123Z");
  private static final IncomingMessage STOP =
      IncomingMessage.of("", "+12025550101", "", "STOP", null);

  @TempDir Path folder;
  private final List<Callback> written = new ArrayList<>();
  private SpillFolder spill;
  private CallbackStore away;
  private CallbackStore back;

  /** Nothing listens on this group's port. */
  @AutoClose private Store unreachable;

  @BeforeEach
  void open() throws IOException {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl("jdbc:postgresql://127.0.0.1:" + Programs.freePort() + "/postgres");
    unreachable =
        Store.inGroup(source, () -> {}, UUID.randomUUID().toString(), Duration.ofSeconds(8));
    spill = new SpillFolder(new QueueLayout(folder));
    away = new CallbackStore(spill, callback -> unreachable.open());
    back = new CallbackStore(spill, written::add);
  }

  @Test
  void whatWasSpilledComesBackWholeAndInOrderAndOnlyThenIsDeleted() throws IOException {
    List<Callback> calls =
        List.of(
            Callback.ofReceipts(
                "main",
                NOW,
                List.of(
                    Receipt.of("m1", "", Receipt.State.PASSING, ""),
                    Receipt.of("", "g2", Receipt.State.UNDELIVERED, "abwesend – 27")
                        .forPart("p", 2)
                        .provingNothing()
                        .asUnsubscribed())),
            Callback.ofMessages(
                "main",
                NOW.plusMillis(1),
                List.of(
                    STOP,
                    IncomingMessage.of("c1", "12025550101", "123", "😀 \"\n\0\\ \uD83D", NOW)
                        .fromInternational()
                        .asPart("7", 1, 2),
                    IncomingMessage.of("", "ACME", "123", "00ff", NOW).asBinary())));
    for (Callback call : calls) {
      away.store(call);
    }
    assertThatThrownBy(away::replay).isInstanceOf(DatabaseException.class);
    assertThat(spill.waiting()).hasSize(2);

    back.replay();

    assertThat(written).isEqualTo(calls);
    assertThat(spill.waiting()).isEmpty();
  }

  @Test
  void aCallThatCanBeNeitherWrittenNorSpilledFails() throws IOException {
    Files.createFile(Files.createDirectory(folder.resolve(".textspool")).resolve("spill"));
    assertThatThrownBy(() -> away.store(Callback.ofMessages("main", NOW, List.of(STOP))))
        .isInstanceOf(FileAlreadyExistsException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{}", "[]", "null", "{\"gateway\":\"ma", "{\"time\":\"soon\"}"})
  void aDamagedFileIsNamedAndKept(String content) throws IOException {
    spill.add(NOW, content);
    assertThatThrownBy(back::replay)
        .isInstanceOf(IOException.class)
        .hasMessageContaining(spill.waiting().get(0) + " is damaged");
  }

  @Test
  void whatAKilledProcessHadNotFinishedIsPassedOverAndLaterDeleted() throws IOException {
    Path draft =
        Files.writeString(
            Files.createDirectories(folder.resolve(".textspool/spill")).resolve("1-a.tmp"), "{");
    assertThat(spill.waiting()).isEmpty();
    spill.deleteOldDrafts(Instant.now());
    assertThat(draft).exists();
    spill.deleteOldDrafts(Instant.now().plusSeconds(3600));
    assertThat(draft).doesNotExist();
  }
}
