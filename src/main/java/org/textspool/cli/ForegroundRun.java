package org.textspool.cli;

import jakarta.batch.runtime.BatchStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.textspool.app.RunLoop;
import org.textspool.app.Spooler;
import org.textspool.app.UseCases;
import org.textspool.app.Wiring;
import org.textspool.job.Execution;
import org.textspool.job.Mode;
import org.textspool.job.Observer;
import org.textspool.message.Pause;
import org.textspool.routing.Gateways;

/**
 * Drains a queue for {@code run}, {@code restart}, {@code serve} and {@code demo}, and reports on
 * it.
 */
final class ForegroundRun {
  private final Invocation invocation;
  private final Map<String, String> given;
  private final Wiring wiring;
  private final CompletableFuture<Boolean> signal = Signals.handle();

  /** Runs the loop, with whatever the command does beside it. Returns the sum of its executions. */
  interface Driver {
    Execution run(RunLoop loop, Observer observer) throws IOException, InterruptedException;
  }

  ForegroundRun(Invocation invocation, Map<String, String> given) {
    this(invocation, given, Map.of());
  }

  /**
   * @param implied settings that come with the command, and are not stored with its executions
   */
  ForegroundRun(Invocation invocation, Map<String, String> given, Map<String, String> implied) {
    Container.warmUp();
    this.invocation = invocation;
    this.given = given;
    Map<String, String> all = new HashMap<>(given);
    all.putAll(implied);
    this.wiring = invocation.wiring(all);
  }

  /** Returns the exit code. */
  int drain(OptionalLong toRestart) throws IOException, InterruptedException {
    return drain((loop, observer) -> loop.run(toRestart));
  }

  int drain(Driver driver) throws IOException, InterruptedException {
    Mode mode = wiring.mode();
    long began = System.nanoTime();
    Execution total;
    try (Display display = Display.open(invocation, wiring.layout(), mode);
        Spooler spooler = new Spooler(display)) {
      // Checked before the database is opened, so that a wrong setting moves no queue into a group.
      Gateways gateways = spooler.prepare(wiring).validator().gateways();
      gateways.all().forEach(gateway -> Container.inBackground(gateway.transport()::warmUp));
      CompletableFuture<Void> unused =
          signal.thenRun(
              () -> {
                spooler.stop();
                display.announce("stopping; the requests in flight will finish first");
              });
      wiring.openStore();
      try (EmbeddedRuntime runtime = new EmbeddedRuntime(wiring, given, spooler::isStopping)) {
        RunLoop loop = new RunLoop(spooler, wiring, runtime, display::executionEnded);
        if (mode == Mode.WATCH) {
          Signals.onHangUp(loop::reload);
          runtime.jobs();
        }
        total = driver.run(loop, display);
      }
    }
    Duration took = Duration.ofNanos(System.nanoTime() - began);
    invocation.answer(total::writeTo, () -> new Summary(invocation.console()).print(total, took));
    return exitCode(total, mode);
  }

  private int exitCode(Execution total, Mode mode) throws IOException {
    if (total.status() == BatchStatus.COMPLETED) {
      return total.report().counts().leftAnyBehind()
              || new UseCases(wiring).paused().stream().anyMatch(Pause::coversAll)
          ? Exit.SOME_LEFT
          : Exit.OK;
    }
    return mode == Mode.WATCH && total.status() == BatchStatus.STOPPED ? Exit.OK : Exit.FAILED;
  }
}
