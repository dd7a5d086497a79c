package org.textspool.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.FileName;
import org.textspool.message.InDoubtPolicy;
import org.textspool.spool.FileVersion;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Attempt;
import org.textspool.store.Database;
import org.textspool.store.OwedFiles;
import org.textspool.testing.Cli;
import org.textspool.testing.Crashes;
import org.textspool.testing.Drainer;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.util.Disk;

class BackupTest extends Scene {
  private Path archive;
  private TestQueue restored;

  /** What the commands on the restored queue need to find its database. */
  List<String> elsewhere() throws Exception {
    return List.of();
  }

  @BeforeEach
  void choosePlaces() {
    archive = folder.resolve("backup.zip");
    restored = new TestQueue(folder.resolve("restored"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"resend", "reroute"})
  void aBackupUnderLoadTextsNobodyTwiceAndLosesNothing(String policy) throws Exception {
    List<String> texts = queue.fill(120);
    gateway.answer(request -> FakeGateway.Response.okAfter(100));
    gateway.holdAfter(80);
    drainer.set("workers", "4").set("in-doubt", policy).set("ordered", "true").start();
    awaitAccepted(10);
    cli.run(on("backup"), archive).expect(0);
    List<String> sentBefore = gateway.texts();
    gateway.answer(request -> FakeGateway.Response.OK);
    gateway.release();
    drainer.finish();
    JsonObject answer = restore().expect(0).json();
    onRestored("resume").expect(0);
    drainRestored(policy);

    assertThat(gateway.duplicates()).isEmpty();
    List<String> held = restored.held().stream().map(name -> name.replace(".json", "")).toList();
    assertThat(held).isNotEmpty().doesNotHaveDuplicates().hasSize(answer.getInt("held"));
    assertThat(Stream.concat(held.stream(), sentBefore.stream())).containsAll(texts);
    assertThat(restored.waiting()).isEmpty();
    assertThat(onRestored("check").expect(0).json().getJsonArray("notices")).isEmpty();
  }

  @Test
  void anAnswerThatWasStillOwedIsHeldToo() throws Exception {
    String id = UUID.randomUUID().toString().replaceFirst("(?<=^.{14})4", "5");
    String answer = "{\"to\":\"+12025550101\",\"text\":\"Thank you.\"}";
    drainer
        .wiring()
        .openStore()
        .database()
        .change(Database.Durability.SYNCED, tx -> new OwedFiles(tx).add(id, answer));
    cli.run(on("backup"), archive).expect(0);

    restore().expect(0);

    assertThat(restored.held()).singleElement().asString().contains(id);
  }

  @Test
  void itStartsPausedAndHoldsAllButWhatIsScheduledForLater() throws Exception {
    queue.add("leaving", TestQueue.ANN);
    queue.put("broken.json", "{\"to\":5}");

    Crashes.inFlight(
        drainer.wiring(),
        "leaving.json",
        Attempt.leaving(Instant.now(), 1, "default", InDoubtPolicy.RESEND));
    cli.run("opt-out", "add", "+12025550199", "--queue", queue).expect(0);
    queue.add("unknown", TestQueue.BOB, "dedupKey", "k");
    queue.add("due", TestQueue.BOB, "sendAt", Instant.now().minusSeconds(1).toString());
    Path later =
        queue.add("later", TestQueue.BOB, "sendAt", Instant.now().plusSeconds(600).toString());
    FileName odd = new FileName("caf%E9 100%25.json");
    Files.createDirectories(queue.root().resolve("incoming"));
    Files.writeString(odd.in(queue.root().resolve("incoming")), "a reply");
    Files.setAttribute(queue.root(), "unix:mode", 02770);
    Path large =
        Files.writeString(queue.root().resolve("." + "long".repeat(60)), "large".repeat(300_000));
    cli.run(on("backup"), archive).expect(0);

    Cli.Result result = cli.run("restore", archive, "--queue", restored, elsewhere()).expect(0);

    assertThat(result.out()).contains("old. STOPs that came later are missing", "4 messages held");
    assertThat(Files.getPosixFilePermissions(archive))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.getAttribute(restored.root(), "unix:mode")).isEqualTo(042770);
    assertThat(odd.in(restored.root().resolve("incoming"))).hasContent("a reply");
    assertThat(restored.root().resolve(large.getFileName())).hasSameBinaryContentAs(large);
    assertThat(FileVersion.of(restored.root().resolve("later.json")))
        .isEqualTo(FileVersion.of(later));
    assertThat(restored.waiting()).containsExactly("later.json");
    assertThat(restored.reasonOf("held/unknown.json")).contains("may have been sent");
    assertThat(onRestored("status").out()).contains("STOPs that came later are missing");
    assertThat(cli.run("opt-out", "list", "--queue", restored, elsewhere()).out()).contains("0199");

    onRestored("mark-sent", "due.json").expect(0);
    onRestored("retry", "unknown.json", "leaving.json").expect(0);
    drainRestored("resend");
    assertThat(gateway.texts()).isEmpty();
    onRestored("resume").expect(0);
    drainRestored("resend");
    assertThat(gateway.texts()).containsExactlyInAnyOrder("unknown", "leaving");
  }

  @Test
  void aMessageThatWasCaughtInTwoPlacesIsRestoredOnce() throws Exception {
    String later = Instant.now().plusSeconds(600).toString();
    Path twice = queue.add("twice", TestQueue.ANN, "sendAt", later);
    Path shelved = queue.add("shelved", TestQueue.ANN);
    Programs.run("cp", "-p", shelved, folder);
    cli.run(on("hold"), "shelved.json").expect(0);
    Files.move(folder.resolve("shelved.json"), shelved);
    Path claims = Files.createDirectories(new QueueLayout(queue.root()).claimed().resolve("node"));
    Programs.run("cp", "-p", twice, claims.resolve(UUID.randomUUID() + ".twice.json"));
    queue.put(
        FileName.typed("twice.json").aliasFor(UUID.randomUUID().toString()),
        TestQueue.json(TestQueue.BOB, "another", "sendAt", later).getBytes(UTF_8));
    cli.run(on("backup"), archive).expect(0);

    restore().expect(0);

    assertThat(restored.waiting()).containsExactly("twice.json", "twice.json");
    assertThat(restored.held()).containsExactly("shelved.json");
  }

  @ParameterizedTest
  @ValueSource(strings = {"changed", "cut", "empty", "foreign"})
  void anArchiveThatIsNotWholeChangesNothing(String fault) throws Exception {
    queue.fill(3);
    cli.run(on("backup"), archive).expect(0);
    byte[] whole = Files.readAllBytes(archive);
    whole[whole.length / 2] ^= 1;
    switch (fault) {
      case "changed" -> Files.write(archive, whole);
      case "cut" -> Files.write(archive, Arrays.copyOf(whole, whole.length - 1));
      case "empty" -> Files.write(archive, new byte[0]);
      default -> {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
          zip.putNextEntry(new ZipEntry("a.json"));
        }
      }
    }

    assertThat(restore().expect(1).err())
        .contains(fault.equals("changed") ? "is damaged" : "is no backup");
    assertThat(restored.root()).doesNotExist();
  }

  @Test
  void nothingButAnEarlierBackupIsOverwritten() throws Exception {
    queue.add("a", TestQueue.ANN);
    Path other = Files.writeString(folder.resolve("notes"), "notes");
    cli.run(on("backup"), other).expect(2);
    cli.run(on("backup"), queue.root().resolve("b.zip")).expect(2);
    cli.run(on("backup"), folder.resolve("no/such.zip")).expect(1);
    cli.run(on("backup"), archive).expect(0);
    cli.run(on("backup"), archive).expect(0);

    assertThat(cli.run(on("restore"), archive).expect(1).err()).contains("is not empty");
    assertThat(Disk.list(folder)).containsExactly(archive, other, queue.root());
    assertThat(queue.waiting()).containsExactly("a.json");
  }

  @Test
  void aDatabaseOutsideTheQueueMustBeNew() throws Exception {
    queue.add("a", TestQueue.ANN);
    cli.run(on("backup"), archive).expect(0);
    Path file = folder.resolve("outside.db");

    cli.run("restore", archive, "--queue", restored, "--database", file).expect(0);

    assertThat(new QueueLayout(restored.root()).database()).doesNotExist();
    assertThat(restored.held()).containsExactly("a.json");
    assertThat(
            cli.run("restore", archive, "--queue", folder.resolve("again"), "--database", file)
                .expect(1)
                .err())
        .contains("has records already");
  }

  @Test
  @Tag("slow")
  void aRestoreThatIsKilledIsFinishedByTheNext() throws Exception {
    queue.fill(300);
    cli.run(on("backup"), archive).expect(0);
    for (String sign : List.of("m1.json", ".textspool/format", "held")) {
      Path path = restored.root().resolve(sign);
      cli.killWhen(
          () -> Files.isRegularFile(path) || !Disk.list(path).isEmpty(),
          "restore",
          archive,
          "--queue",
          restored,
          elsewhere());
      if (!Files.exists(restored.root().resolve(".textspool/format"))) {
        assertThat(onRestored("resume").expect(1).err()).contains("run it again");
      }
    }

    assertThat(restore().expect(0).count("held")).isEqualTo(300);
    assertThat(restored.held()).hasSize(300);
    assertThat(restored.waiting()).isEmpty();
  }

  private Cli.Result restore() throws Exception {
    return onRestored("restore", archive);
  }

  private Cli.Result onRestored(String command, Object... more) throws Exception {
    return cli.run(command, "--queue", restored, "--json", elsewhere(), List.of(more));
  }

  private void drainRestored(String policy) throws Exception {
    try (Drainer second = new Drainer(restored, gateway.url()).set("in-doubt", policy)) {
      elsewhere().stream().skip(1).forEach(url -> second.set("database", url));
      second.run();
    }
  }
}
