package org.textspool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.util.JsonText;

@Tag("slow")
class RunTest extends Scene {
  @ParameterizedTest
  @CsvSource({"15,2", "400,200"})
  void everyWorkerHasARequestInFlightAndThereAreNeverMore(int messages, int workers)
      throws Exception {
    List<String> texts = queue.fill(messages);
    gateway.gather(workers);
    assertThat(run("--workers", workers).expect(0).count("sent")).isEqualTo(messages);
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
    assertThat(gateway.mostInFlight()).isEqualTo(workers);
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void eachOutcomeHasItsPlaceAndItsMetric() throws Exception {
    queue.fill(10);
    byte[] deferred = Files.readAllBytes(queue.root().resolve("m2.json"));
    gateway.answer(
        request ->
            switch (request.text()) {
              case "m1" -> Response.of(400, "no such handset");
              case "m2" -> Response.of(408, "later");
              default -> Response.OK;
            });
    JsonObject result = run().expect(3).json();
    assertThat(Stream.of("sent", "failed", "deferred", "held", "inDoubt").map(result::getInt))
        .containsExactly(8, 1, 1, 0, 0);
    assertThat(
            Stream.of("READ_COUNT", "WRITE_COUNT", "PROCESS_SKIP_COUNT")
                .map(result.getJsonObject("metrics")::getInt))
        .containsExactly(gateway.requests().size(), 8, 1);
    assertThat(queue.failed()).containsExactly("m1.json");
    assertThat(queue.reasonOf("failed/m1.json")).isEqualTo("HTTP 400: no such handset");
    assertThat(queue.root().resolve("m2.json")).hasBinaryContent(deferred);
    assertThat(cli.run(on("executions")).expect(0).json().getJsonArray("executions"))
        .containsExactly(result);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void textAndPlusArriveIntactInBothFormsUnderTheCLocale(boolean post) throws Exception {
    String text = "a+b & 50% #1 Łódź 😍 {to}";
    queue.put("Łódź.json", TestQueue.json(ANN, text));
    cli.set("LANG", "C").launchWith("java", "-jar", Cli.HOME + "/lib/textspool-cli.jar");
    cli.run(on("run"), "--url", post ? gateway.url() : gateway.template()).expect(0);
    assertThat(gateway.requests())
        .singleElement()
        .satisfies(
            request -> {
              assertThat(request.method()).isEqualTo(post ? "POST" : "GET");
              assertThat(request.fields()).containsEntry("to", ANN).containsEntry("text", text);
            });
  }

  @Test
  void aSmallQueueGetsALineForEachStartAndEndAndNoChatter() throws Exception {
    queue.add("a", ANN);
    queue.add("b", BOB);
    gateway.answer(
        request -> request.text().equals("a") ? Response.OK : Response.of(400, "no\u001b[2J"));
    Cli.Result result =
        cli.run("run", "--queue", queue, "--url", gateway.url(), "--workers", 1).expect(3);
    assertThat(result.out().replaceAll(" +", " ").lines().limit(4))
        .containsExactly(
            "1.1 " + ANN + " sending",
            "1.1 " + ANN + " sent",
            "1.2 " + BOB + " sending",
            "1.2 " + BOB + " failed: HTTP 400: no\\u001B[2J");
    assertThat(result.out()).contains("COMPLETED: 1 sent, 1 failed").doesNotContain("\u001b");
    assertThat(result.err()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --queue /no/such/folder --url URL        | there is no such folder
          --queue QUEUE --url ftp://x              | give an http:// or https:// address
          --queue QUEUE                            | url is not set
          --queue QUEUE --url URL --workers 0      | from 1 to 1000
          --queue QUEUE --url URL --wrokers=hunter | --wrokers is unknown
          --queue QUEUE --url URL --token hunter   | set TEXTSPOOL_TOKEN
          --queue QUEUE --url URL --rate fast      | such as 200/s
          """)
  void aWrongSettingGetsOneLineAndChangesNothing(String arguments, String cure) throws Exception {
    queue.add("a", ANN);
    Cli.Result result =
        cli.run(
                "run",
                List.of(
                    arguments
                        .replace("QUEUE", queue.toString())
                        .replace("URL", gateway.url())
                        .split(" ")))
            .expect(2);
    assertThat(result.err()).hasLineCount(1).contains(cure).doesNotContain("hunter");
    assertThat(queue.root().toFile().list()).containsExactly("a.json");
  }

  @Test
  void noSecretIsStoredOrShownEvenIfTheGatewayEchoesIt() throws Exception {
    queue.fill(2);
    gateway.answer(
        request ->
            Response.of(
                request.text().equals("m1") ? 400 : 401,
                request.uri() + " " + request.header("Authorization")));
    cli.set("TEXTSPOOL_USERNAME", "account-7").set("TEXTSPOOL_PASSWORD", "hunter&2");
    Cli.Result result =
        cli.run(
                "run",
                "--queue",
                queue,
                "--workers",
                1,
                "--url",
                gateway.template() + "&key=k3y-in-url")
            .expect(1);
    String basic = Base64.getEncoder().encodeToString("account-7:hunter&2".getBytes(UTF_8));
    assertThat(gateway.requests().get(0).header("Authorization")).isEqualTo("Basic " + basic);
    assertThat(result + queue.everythingStored())
        .contains("key=***")
        .doesNotContain("hunter", "k3y-in-url", basic);
  }

  @Test
  void aDryRunCountsAndChangesNothing() throws Exception {
    queue.put("a.json", TestQueue.json(ANN, "It’s " + "k".repeat(70)));
    queue.add("b", BOB);
    queue.put("c.json", "{");
    String before = queue.everythingStored();
    cli.set("TEXTSPOOL_TOKEN", "hunter22");
    JsonObject forecast = run("--dry-run", "--rate", "1/min").expect(3).json();
    assertThat(
            Stream.of("messages", "segments", "ucs2", "unsendable", "seconds")
                .map(forecast::getInt))
        .containsExactly(2, 3, 1, 1, 120);
    assertThat(forecast.toString())
        .contains("U+2019", "c.json", "Bearer ***")
        .doesNotContain("hunter22");
    assertThat(queue.everythingStored()).isEqualTo(before);
    assertThat(gateway.requests()).isEmpty();
  }

  @Test
  void theRateHoldsFromOneRunIntoTheNext() throws Exception {
    queue.add("a", ANN);
    run("--rate", "1/4s").expect(0);
    queue.add("b", ANN);
    run("--rate", "1/4s").expect(0);
    assertThat(gateway.requests().get(1).nanos() - gateway.requests().get(0).nanos())
        .isGreaterThan(4_000_000_000L);
  }

  @Test
  void theDemoIgnoresTheUsersOwnGateway() throws Exception {
    cli.set("TEXTSPOOL_URL", gateway.url()).set("JAVA_OPTS", "-Djava.io.tmpdir=" + folder);
    JsonObject result = cli.run("demo", "--json").expect(0).json();
    assertThat(Stream.of("sent", "failed", "deferred").map(result::getInt))
        .containsExactly(12, 2, 1);
    assertThat(gateway.requests()).isEmpty();
  }

  @Test
  void theSandboxThrottlesAsAskedAndTheRunGetsThrough() throws Exception {
    Cli.Child sandbox =
        cli.start("sandbox", "--port", 0, "--capacity", 2, "--latency", "150ms", "--json");
    String url =
        await()
            .until(() -> JsonText.read(sandbox.out()), Optional::isPresent)
            .orElseThrow()
            .getString("url");
    queue.fill(30);
    assertThat(cli.run(on("run"), "--url", url, "--workers", 8).expect(0).count("sent"))
        .isEqualTo(30);
    assertThat(queue.history("throttled")).isNotEmpty();
  }

  @Test
  void completionOffersCommandsAndFlags() throws Exception {
    Path script =
        Files.writeString(folder.resolve("completion"), cli.run("completion").expect(0).out());
    String ask =
        "source "
            + script
            + "; COMP_WORDS=(textspool run --work); COMP_CWORD=2; COMP_LINE='textspool run --work';"
            + " _complete_textspool; echo $COMPREPLY";
    assertThat(Programs.run(Programs.require("bash"), "-c", ask)).endsWith("--workers\n");
  }
}
