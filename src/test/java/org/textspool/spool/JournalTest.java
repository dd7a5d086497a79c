package org.textspool.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.textspool.events.Event;
import org.textspool.testing.Cli;

class JournalTest {
  @TempDir Path folder;
  private QueueLayout layout;

  @BeforeEach
  void prepare() throws IOException {
    layout = new QueueLayout(folder);
    layout.prepare();
  }

  @Test
  void aJournalCutAtAnyByteOpensWithItsWholeLines() throws Exception {
    Path file = layout.state("journal");
    List<JournalEntry> entries =
        List.of(
            Entries.of("a", Event.SENDING),
            Entries.of("b", Event.FAULT),
            Entries.of("c", Event.SENT));
    try (FileJournal journal = new FileJournal(layout)) {
      for (JournalEntry entry : entries) {
        journal.record(entry);
      }
    }
    byte[] whole = Files.readAllBytes(file);
    for (int length = 0; length < whole.length; length++) {
      Files.write(file, Arrays.copyOf(whole, length));
      int lines =
          (int) new String(whole, 0, length + 1, UTF_8).chars().filter(c -> c == '\n').count();
      try (FileJournal journal = new FileJournal(layout)) {
        assertThat(Entries.in(journal))
            .containsExactlyInAnyOrderElementsOf(entries.subList(0, lines));
        journal.record(Entries.of("d", Event.SENT));
        try (JournalView read = FileJournal.read(layout)) {
          assertThat(read.find("d")).isPresent();
        }
      }
    }
  }

  @Test
  void theJournalStaysBoundedAndKeepsWhatIsStillNeeded() throws Exception {
    try (FileJournal journal = new FileJournal(layout)) {
      journal.record(Entries.of("kept", Event.FAULT));
      for (int i = 0; i < 50_000; i++) {
        journal.record(Entries.of("m" + i, Event.SENT));
        journal.forget("m" + i);
      }
      journal.maintain();
      assertThat(Files.readAllLines(layout.state("journal"))).hasSize(1);
      assertThat(Entries.in(journal)).containsExactly(Entries.of("kept", Event.FAULT));
    }
  }

  @Test
  void deferredMessagesTakeHardlyAnyMemory() throws Exception {
    try (OutputStream file =
        new BufferedOutputStream(Files.newOutputStream(layout.state("journal")))) {
      for (int i = 0; i < 60_000; i++) {
        file.write(JournalFile.encode(Entries.of("m" + i, Event.FAULT)));
      }
    }
    try (Cli cli = new Cli().set("JAVA_OPTS", "-Xms16m -Xmn4m -Xmx20m")) {
      cli.run("status", "--queue", folder).expect(0);
    }
  }

  @Test
  void aQueueFromALaterReleaseIsRefused() throws Exception {
    Files.writeString(layout.state("format"), "2\n");
    assertThatThrownBy(layout::prepare).hasMessageContaining("upgrade textspool");
  }
}
