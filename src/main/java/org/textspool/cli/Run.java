package org.textspool.cli;

import jakarta.batch.runtime.BatchStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.textspool.batch.Execution;
import org.textspool.batch.Executions;
import org.textspool.config.GatewayKeys;
import org.textspool.config.Key;
import org.textspool.config.Keys;
import org.textspool.config.Sources;
import org.textspool.config.Wiring;
import org.textspool.delivery.DeliveryPlan;
import org.textspool.delivery.Mode;
import org.textspool.delivery.QueueOwner;
import org.textspool.group.GroupSpool;
import org.textspool.spool.Holder;
import org.textspool.spool.LocalSpool;
import org.textspool.spool.Spool;

/** Drains a queue for {@code run}, {@code restart} and {@code demo}, and reports on it. */
final class Run {
  private final Call call;
  private final Map<String, String> given;
  private final Wiring wiring;
  private final CompletableFuture<Boolean> signal = Signals.handle();
  private volatile @Nullable QueueOwner current;

  Run(Call call, Map<String, String> given) {
    Container.warmUp();
    this.call = call;
    this.given = given;
    this.wiring = call.wiring(given);
  }

  static Usage usage(String name, String summary) {
    return Usage.onQueue(name, summary)
        .settings(GatewayKeys.unnamed())
        .settings(Keys.RUN)
        .settings(Keys.READING)
        .flag("verbose", "A line when each message starts and ends, however many there are.")
        .footer(
            "Each setting is also a variable, as TEXTSPOOL_RETRY_FOR, and a property in the"
                + " --config file, as textspool.retry-for. Credentials come only from there:"
                + " TEXTSPOOL_USERNAME, TEXTSPOOL_PASSWORD, TEXTSPOOL_TOKEN.");
  }

  /** Returns the exit code. */
  int drain(OptionalLong toRestart) throws IOException, InterruptedException {
    // Checked on the folder alone, so that a wrong setting moves no queue into a group.
    DeliveryPlan checked = wiring.plan(new LocalSpool(wiring.layout()));
    Mode mode = checked.policy().mode();
    long began = System.nanoTime();
    Execution total;
    try (Spool spool = wiring.spoolToDrain();
        Display display = Display.open(call, spool.layout(), mode)) {
      CompletableFuture<Void> unused = signal.thenRun(() -> stop(display));
      total =
          work(
              spool,
              spool instanceof GroupSpool ? wiring.plan(spool) : checked,
              display,
              toRestart);
    }
    Duration took = Duration.ofNanos(System.nanoTime() - began);
    call.answer(total::writeTo, () -> new Summary(call.console()).print(total, took));
    return exitCode(total, mode);
  }

  private Execution work(Spool spool, DeliveryPlan plan, Display display, OptionalLong toRestart)
      throws IOException, InterruptedException {
    plan.screening()
        .routes()
        .all()
        .forEach(route -> Container.inBackground(route.gateway()::warmUp));
    Holder holder =
        Holder.thisProcess(
            plan.policy().mode() == Mode.WATCH ? "watch" : "run", wiring.time().now());
    Execution total;
    try (QueueOwner owner =
            QueueOwner.open(
                spool.open(holder, wiring.history(), wiring.time().clock()), plan, display);
        JobStore store = JobStore.open(spool)) {
      current = owner;
      if (signal.isDone()) {
        owner.stop();
      }
      total =
          new Shift(owner, plan, store, parameters(holder))
              .work(toRestart, display::executionEnded);
      if (total.status() != BatchStatus.FAILED || signal.isDone() || !owner.wasEvicted()) {
        return total;
      }
    }
    display.announce(
        "this node was silent for so long that its group took its messages over; joining again");
    Execution later = work(spool, wiring.plan(spool), display, OptionalLong.empty());
    return total.then(later, later.report().counts().deferred());
  }

  private void stop(Display display) {
    display.announce("stopping; the requests in flight will finish first");
    QueueOwner owner = current;
    if (owner != null) {
      owner.stop();
    }
  }

  /** What a restart is to reuse. Paths are made absolute, since it may run in another folder. */
  private Map<String, String> parameters(Holder holder) {
    Map<String, String> stored = new HashMap<>(Map.of(Executions.HOLDER, holder.token()));
    given.forEach(
        (name, value) -> {
          Key key = Sources.keyOf(name, name);
          if (key.exposure() == Key.Exposure.OPEN
              && !List.of(Keys.QUEUE, Keys.WATCH, Keys.WAIT).contains(key)) {
            boolean isPath = key.label().equals("FILE") && !value.isEmpty();
            stored.put(name, isPath ? Path.of(value).toAbsolutePath().toString() : value);
          }
        });
    return stored;
  }

  private static int exitCode(Execution total, Mode mode) {
    if (total.status() == BatchStatus.COMPLETED) {
      return total.report().counts().leftAnyBehind() ? Exit.SOME_LEFT : Exit.OK;
    }
    return mode == Mode.WATCH && total.status() == BatchStatus.STOPPED ? Exit.OK : Exit.FAILED;
  }
}
