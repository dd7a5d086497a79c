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
import org.textspool.app.Wiring;
import org.textspool.delivery.DeliveryPlan;
import org.textspool.delivery.Mode;
import org.textspool.delivery.QueueOwner;
import org.textspool.group.GroupStore;
import org.textspool.job.Execution;
import org.textspool.job.Executions;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Key;
import org.textspool.settings.Keys;
import org.textspool.settings.Sources;
import org.textspool.spool.LocalStore;
import org.textspool.spool.LockOwner;
import org.textspool.spool.QueueStore;

/** Drains a queue for {@code run}, {@code restart} and {@code demo}, and reports on it. */
final class ForegroundRun {
  private final Invocation call;
  private final Map<String, String> given;
  private final Wiring wiring;
  private final CompletableFuture<Boolean> signal = Signals.handle();
  private volatile @Nullable QueueOwner current;

  ForegroundRun(Invocation call, Map<String, String> given) {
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
    DeliveryPlan checked = wiring.plan(new LocalStore(wiring.layout()));
    Mode mode = checked.policy().mode();
    long began = System.nanoTime();
    Execution total;
    try (QueueStore store = wiring.storeToDrain();
        Display display = Display.open(call, store.layout(), mode)) {
      CompletableFuture<Void> unused = signal.thenRun(() -> stop(display));
      total =
          work(
              store,
              store instanceof GroupStore ? wiring.plan(store) : checked,
              display,
              toRestart);
    }
    Duration took = Duration.ofNanos(System.nanoTime() - began);
    call.answer(total::writeTo, () -> new Summary(call.console()).print(total, took));
    return exitCode(total, mode);
  }

  private Execution work(
      QueueStore store, DeliveryPlan plan, Display display, OptionalLong toRestart)
      throws IOException, InterruptedException {
    plan.screening()
        .routes()
        .all()
        .forEach(route -> Container.inBackground(route.gateway()::warmUp));
    LockOwner holder =
        LockOwner.thisProcess(
            plan.policy().mode() == Mode.WATCH ? "watch" : "run", wiring.time().now());
    Execution total;
    try (QueueOwner owner =
            QueueOwner.open(
                store.open(holder, wiring.history(), wiring.time().clock()), plan, display);
        JobStore jobs = JobStore.open(store)) {
      current = owner;
      if (signal.isDone()) {
        owner.stop();
      }
      total =
          new RunLoop(owner, plan, jobs, parameters(holder))
              .work(toRestart, display::executionEnded);
      if (total.status() != BatchStatus.FAILED || signal.isDone() || !owner.wasEvicted()) {
        return total;
      }
    }
    display.announce(
        "this node was silent for so long that its group took its messages over; joining again");
    Execution later = work(store, wiring.plan(store), display, OptionalLong.empty());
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
  private Map<String, String> parameters(LockOwner holder) {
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
