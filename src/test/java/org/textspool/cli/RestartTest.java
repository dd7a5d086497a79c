package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.app.JobControl;
import org.textspool.job.Executions;
import org.textspool.job.Runs;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;

@Tag("slow")
class RestartTest extends Scene {
  @Test
  void badCredentialsFailTheExecutionAndARestartFinishesTheSameInstance() throws Exception {
    List<String> texts = queue.fill(40);
    gateway.answer(
        request -> gateway.acceptedCount() < 10 ? Response.OK : Response.of(401, "who are you"));
    JsonObject failed = run("--workers", 2, "--from", "Shop").expect(1).json();
    assertThat(failed.getString("status")).isEqualTo("FAILED");
    assertThat(failed.getString("problem")).contains("who are you");
    assertThat(queue.waiting()).hasSize(40 - gateway.acceptedCount());

    gateway.gather(5);
    JsonObject restarted =
        cli.run(on("restart"), "--url", gateway.url(), "--workers", 5).expect(0).json();
    assertThat(restarted.getInt("instance")).isEqualTo(failed.getInt("instance"));
    assertThat(restarted.getInt("execution")).isEqualTo(failed.getInt("execution") + 1);
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
    assertThat(gateway.requests()).allMatch(request -> request.fields().get("from").equals("Shop"));
    assertThat(cli.run(on("restart"), "--url", gateway.url()).expect(2).err())
        .contains("no execution is failed");
    assertThat(cli.run(on("restart"), "--url", gateway.url(), 1).expect(2).err())
        .contains("restarted already");
  }

  @Test
  void aKilledExecutionShowsAsFailedAndItsRequestGoesAgainUnderTheSameKey() throws Exception {
    queue.fill(1);
    gateway.answer(request -> Response.okAfter(60_000));
    Cli.Child doomed = start();
    await().until(() -> gateway.requests().size() == 1);
    assertThat(newestStatus()).isEqualTo("STARTED");
    doomed.kill();
    assertThat(newestStatus()).isEqualTo("FAILED");

    gateway.answer(request -> Response.OK);
    JsonObject result = cli.run(on("restart"), "--url", gateway.url()).expect(0).json();
    assertThat(Stream.of("instance", "sent", "inDoubt").map(result::getInt))
        .containsExactly(1, 1, 1);
    assertThat(result.getJsonArray("messages").toString()).contains("m1.json");
    assertThat(gateway.requests())
        .extracting(request -> request.header("Idempotency-Key"))
        .hasSize(2)
        .containsOnly(gateway.requests().get(0).header("Idempotency-Key"));
  }

  @Test
  void aKilledExecutionKeepsItsLastCountsMarkedAsSuch() throws Exception {
    queue.fill(6);
    gateway.answer(request -> Response.okAfter(request.text().equals("m6") ? 60_000 : 0));
    Cli.Child doomed = start("--workers", 1);
    awaitAccepted(5);
    await().until(() -> newest().getInt("sent") == 5);
    try (JobStore jobs = JobStore.open(drainer.wiring())) {
      // As a server sees it that was deployed after another had begun this execution.
      Executions executions = jobs.executions();
      assertThat(
              new JobControl(
                      () -> executions, null, drainer.wiring()::owners, new Runs(), Instant.MAX)
                  .show(1)
                  .isRunning())
          .isTrue();
    }
    doomed.kill();
    assertThat(newest()).containsKey("countsAsOf");
    assertThat(newest().getInt("sent")).isEqualTo(5);
    assertThat(cli.run("executions", "--queue", queue).out()).containsPattern("FAILED .* 5\\+");
  }

  @Test
  void aSecondRunNamesTheOwner() throws Exception {
    queue.fill(2);
    Cli.Child first = start("--rate", "1/h");
    awaitAccepted(1);
    assertThat(run().expect(1).err()).contains("in use by process " + first.process().pid());
    assertThat(gateway.requests()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stop", "TERM"})
  void aStopLetsTheRequestInFlightFinishAndCutsALongWaitShort(String how) throws Exception {
    queue.fill(3);
    gateway.answer(request -> Response.okAfter(1500));
    Cli.Child child = start("--rate", "1/h");
    await().until(() -> gateway.requests().size() == 1);
    if (how.equals("stop")) {
      assertThat(cli.run(on("stop")).expect(0).count("stopped")).isEqualTo(1);
    } else {
      child.signal(how);
    }
    JsonObject result = child.finish().expect(1).json();
    assertThat(result.getString("status")).isEqualTo("STOPPED");
    assertThat(Stream.of("sent", "inDoubt").map(result::getInt)).containsExactly(1, 0);
    assertThat(queue.waiting()).containsExactly("m2.json", "m3.json");
  }

  @Test
  void aStoppedExecutionRestarts() throws Exception {
    List<String> texts = queue.fill(30);
    Cli.Child child = start("--rate", "2/s");
    awaitAccepted(1);
    child.signal("TERM");
    child.finish().expect(1);
    assertThat(
            cli.run(on("restart"), "--url", gateway.url(), "--rate", "500/s")
                .expect(0)
                .count("instance"))
        .isEqualTo(1);
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
  }

  private String newestStatus() throws Exception {
    return newest().getString("status");
  }

  private JsonObject newest() throws Exception {
    return cli.run(on("executions")).expect(0).json().getJsonArray("executions").getJsonObject(0);
  }
}
