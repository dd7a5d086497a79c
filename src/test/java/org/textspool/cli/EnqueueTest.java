package org.textspool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.search.Filter;
import org.textspool.search.MessageState;
import org.textspool.search.StoredMessage;
import org.textspool.testing.Cli;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.util.Disk;

@Tag("slow")
class EnqueueTest extends Scene {
  @Test
  void twentyAtOnceToOneNumberAreTwentyMessagesUnderThePrintedIds() throws Exception {
    Callable<String> enqueue =
        () ->
            cli.run("enqueue", "--queue", queue, "--to", ANN, "--text", "@pom.xml")
                .expect(0)
                .out()
                .strip();
    ExecutorService threads = Executors.newFixedThreadPool(20);
    List<String> ids = new ArrayList<>();
    for (Future<String> id : threads.invokeAll(Collections.nCopies(20, enqueue))) {
      ids.add(id.get());
    }
    threads.shutdown();
    drainer.run();
    assertThat(gateway.requests())
        .extracting(request -> request.fields().get("id"))
        .doesNotHaveDuplicates()
        .containsExactlyInAnyOrderElementsOf(ids);
    assertThat(gateway.texts()).containsOnly("@pom.xml");
  }

  @Test
  void standardInputAndArgumentsKeepTheirTextUnderCronsLocale() throws Exception {
    cli.set("LANG", "C")
        .feed(
            "Łódź\r\n😍\n".getBytes(UTF_8), on("enqueue"), "--to", "07700 900123", "--region", "GB")
        .expect(0);
    Path script =
        Files.writeString(
            folder.resolve("cron"),
            "exec sh " + Cli.HOME + "/bin/textspool \"$@\" --text 'Łódź ${HOME} 😍'");
    cli.launchWith("sh", script.toString()).run(on("enqueue"), "--to", ANN).expect(0);
    drainer.run();
    assertThat(gateway.requests())
        .extracting(request -> request.to() + " " + request.text())
        .containsExactly("+447700900123 Łódź\n😍", ANN + " Łódź ${HOME} 😍");
  }

  @Test
  void anotherUserOfTheQueuesGroupCanEnqueueButNotLookInside() throws Exception {
    assumeTrue(Programs.isRoot(), "needs root");
    Programs.run("chown", "nobody:nogroup", queue);
    Programs.run("chmod", "770", queue);
    dropPrivileges();
    run().expect(0);
    actAs("--reuid=daemon", "--regid=daemon", "--groups=nogroup");
    cli.run(on("enqueue"), "--to", ANN, "--text", "one").expect(0);
    cli.run(
            on("enqueue"),
            "--csv",
            Files.writeString(folder.resolve("a.csv"), "to,text\n" + BOB + ",two\n"))
        .expect(0);
    cli.run(on("list"), "--sent").expect(1);
    dropPrivileges();
    run().expect(0);
    assertThat(gateway.texts()).containsExactlyInAnyOrder("one", "two");
  }

  @Test
  void aCsvFileWithBadRowsQueuesNothingUnlessToldAndOnlyOnce() throws Exception {
    Path csv =
        Files.writeString(
            folder.resolve("a.csv"),
            "Name;Phone\nA;" + ANN + "\n;" + BOB + "\nC;1.20256E+10\nA;" + ANN + "\n");
    List<Object> command =
        List.of("enqueue", "--queue", queue, "--json", "--csv", csv, "--text", "Hi {name}");
    assertThat(cli.run(command).expect(2).err())
        .contains(
            "line 3: column 'Name' is empty", "line 4:", "spreadsheet", "line 5 repeats line 2");
    assertThat(queue.waiting()).isEmpty();
    assertThat(cli.run(command, "--skip-bad-rows").expect(3).count("queued")).isEqualTo(2);
    assertThat(
            cli.run(command, "--skip-bad-rows", "--send-at", "2999-01-01T00:00Z").expect(2).err())
        .contains("--again");
    cli.run(command, "--skip-bad-rows", "--again").expect(3);
    drainer.run();
    assertThat(gateway.texts()).hasSize(4).containsOnly("Hi A");
  }

  @Test
  void anImportThatWasKilledQueuesNobodyTwice() throws Exception {
    int rows = 4000;
    Path csv =
        Files.write(
            folder.resolve("a.csv"),
            Stream.concat(
                    Stream.of("to,text"), IntStream.range(0, rows).mapToObj(i -> ANN + ",m" + i))
                .toList());
    cli.killWhen(
        () -> Disk.list(queue.root().resolve(".imports")).size() == 2, on("enqueue"), "--csv", csv);
    cli.killWhen(() -> !queue.waiting().isEmpty(), on("enqueue"), "--csv", csv);
    assertThat(queue.waiting().size()).isBetween(1, rows - 1);
    cli.run(on("enqueue"), "--csv", csv).expect(0);
    List<StoredMessage> items =
        drainer
            .finder()
            .items(EnumSet.of(MessageState.WAITING), Filter.ANY, Integer.MAX_VALUE)
            .shown();
    assertThat(items.stream().map(item -> item.message().text()).toList())
        .isEqualTo(IntStream.range(0, rows).mapToObj(i -> "m" + i).toList());
  }
}
