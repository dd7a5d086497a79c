package org.textspool.search;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.textspool.events.Event;
import org.textspool.message.FileName;
import org.textspool.message.ReceiptTerms;
import org.textspool.spool.Attempt;
import org.textspool.spool.Attempts;
import org.textspool.spool.FileJournal;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Fingerprint;
import org.textspool.spool.InDoubtPolicy;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.QueueLayout;
import org.textspool.testing.TestClock;
import org.textspool.testing.TestQueue;
import org.textspool.util.JsonText;

/** Changes a queue and its history at random, in every way that the index has to notice. */
final class RandomQueue {
  static final List<String> NUMBERS =
      List.of("+12025550101", "+12025550102", "+447700900123", "+16135550101");
  static final List<String> REFS =
      List.of("order-1", "ORDER-12", "Ünï \"x\"\\", "50%_off", "2025550101");
  static final List<String> NAMES =
      IntStream.range(0, 30).mapToObj(i -> (i % 7 == 0 ? "é%" : "m") + i + ".json").toList();
  static final List<String> IDS =
      IntStream.range(0, 30).mapToObj(i -> new UUID(1, i).toString()).toList();
  static final List<String> EVENTS =
      List.of(
          "sent", "sent", "fault", "in-doubt", "failed", "delivered", "undelivered", "duplicate");

  private static final List<String> REASONS =
      List.of("HTTP 503", "HTTP 400: id 12345", "HTTP 400: id 67890", "Échec");

  private final Random random;
  private final QueueLayout layout;
  private final TestClock clock;
  private long writes;

  RandomQueue(Random random, QueueLayout layout, TestClock clock) throws IOException {
    this.random = random;
    this.layout = layout;
    this.clock = clock;
    layout.prepare();
    for (Path folder :
        List.of(layout.state("history"), layout.failed().folder(), layout.held().folder())) {
      Files.createDirectories(folder);
    }
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  void changeFiles() throws IOException {
    Folder folder = random.nextBoolean() ? Folder.QUEUE : any(List.of(Folder.values()));
    FileName name = FileName.typed(any(NAMES));
    name = random.nextInt(6) == 0 ? name.aliasFor(any(IDS)) : name;
    Path file = name.in(folder.in(layout));
    switch (random.nextInt(12)) {
      case 0, 1 -> Files.deleteIfExists(file);
      case 2 -> clock.advance(any(List.of("1s", "2m", "1h")));
      case 3 -> replaceKeepingSizeAndTime(file);
      case 4 ->
          write(
              FileName.typed(new UUID(2, writes) + "-" + any(NAMES)).in(layout.claimed()),
              content());
      case 5, 6, 7 -> explain(folder, name, file);
      default -> write(file, content());
    }
  }

  void changeHistory() throws IOException {
    Instant time =
        clock
            .instant()
            .minusSeconds(random.nextInt(3))
            .minus(Duration.ofDays(random.nextInt(8) / 6));
    Path file =
        layout
            .state("history")
            .resolve(time.toString().substring(0, 10) + any(List.of("", "", ".node")) + ".jsonl");
    int chance = random.nextInt(200);
    if (chance == 0) {
      Files.deleteIfExists(file);
    } else if (chance == 1) {
      Files.writeString(file, line(time) + "\n");
    } else {
      String odd =
          any(
              List.of(
                  "{\"time\":\"20",
                  "{\"time\":\"" + time + "\",\"event\":\"gateway-down\"}",
                  "{}"));
      Files.writeString(
          file,
          (chance < 12 ? odd : line(time)) + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
      clock.advance(any(List.of("0", "0", "5s", "20m")));
    }
  }

  private String line(Instant time) {
    return JsonText.line(
        json -> {
          json.write("time", time.toString())
              .write("event", any(EVENTS))
              .write("id", any(IDS))
              .write("file", any(NAMES))
              .write("gateway", any(List.of("a", "b")))
              .write("to", any(NUMBERS))
              .write("ref", any(REFS))
              .write("reason", any(REASONS));
          if (random.nextInt(5) > 0) {
            json.write("segments", 1 + random.nextInt(3));
          }
        });
  }

  private String content() {
    List<String> members =
        new ArrayList<>(
            List.of("ref", any(REFS), "priority", any(List.of("high", "normal", "low"))));
    if (random.nextInt(3) == 0) {
      members.addAll(
          List.of("sendAt", clock.instant().plusSeconds(random.nextInt(7200) - 1800).toString()));
    }
    return TestQueue.json(
        random.nextInt(8) == 0 ? "nobody" : any(NUMBERS),
        "a private text",
        members.toArray(String[]::new));
  }

  private void write(Path file, String content) throws IOException {
    Files.writeString(file, content);
    Files.setLastModifiedTime(
        file,
        FileTime.from(
            clock
                .instant()
                .minusSeconds(any(List.of(-90, 0, 60, 400, 9000, 200_000)))
                .plusMillis(++writes)));
  }

  private void replaceKeepingSizeAndTime(Path file) throws IOException {
    if (Files.exists(file)) {
      // The old file stays, so that its inode is not used again.
      Path old = Files.move(file, layout.state("old" + ++writes));
      Files.writeString(file, Files.readString(old).replace("0101", "0102"));
      Files.setLastModifiedTime(file, Files.getLastModifiedTime(old));
    }
  }

  /** Gives a file a reason beside it, or an attempt in the journal. */
  private void explain(Folder folder, FileName name, Path file) throws IOException {
    if (!Files.exists(file)) {
      write(file, content());
    }
    String id = new UUID(3, ++writes).toString();
    if (folder != Folder.QUEUE) {
      write(
          new FileName(name.escaped() + ".reason").in(folder.in(layout)),
          JsonText.line(
              json ->
                  json.write("id", id)
                      .write("time", clock.instant().toString())
                      .write("reason", any(REASONS))
                      .write("attempts", 2)));
      return;
    }
    try (FileJournal journal = new FileJournal(layout)) {
      journal.record(
          new JournalEntry(
              id,
              name,
              new Fingerprint(FileVersion.of(file).orElseThrow(), ""),
              Attempts.NONE.plusRequest().plusCharges(1),
              new Attempt(
                  any(List.of(Event.FAULT, Event.FAULT, Event.RETRIED)),
                  clock.instant(),
                  1,
                  "a",
                  InDoubtPolicy.RESEND,
                  any(REASONS),
                  null,
                  ReceiptTerms.NONE),
              random.nextInt(4) == 0 ? null : clock.instant().plusSeconds(random.nextInt(600)),
              null));
    }
  }
}
