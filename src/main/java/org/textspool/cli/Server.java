package org.textspool.cli;

import jakarta.batch.operations.BatchRuntimeException;
import jakarta.batch.runtime.BatchStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.textspool.api.Backend;
import org.textspool.app.AlertService;
import org.textspool.app.CallbackFactory;
import org.textspool.app.CallbackService;
import org.textspool.app.JobControl;
import org.textspool.app.RunLoop;
import org.textspool.app.UseCases;
import org.textspool.app.Users;
import org.textspool.job.Execution;
import org.textspool.job.Executions;
import org.textspool.job.Observer;
import org.textspool.job.Runs;
import org.textspool.settings.Keys;
import org.textspool.settings.ServerKeys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.util.Disk;
import org.textspool.util.Durations;
import org.textspool.util.Threads;

/**
 * A watcher with an HTTP listener, which stays up and takes messages whatever becomes of sending.
 */
final class Server {
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  private final Invocation invocation;
  private final Consumer<String> onListening;
  private final CompletableFuture<Boolean> signal = Signals.handle();

  /**
   * @param onListening is given the page's address
   */
  Server(Invocation invocation, Consumer<String> onListening) {
    this.invocation = invocation;
    this.onListening = onListening;
  }

  /** Returns the exit code. */
  int run(Map<String, String> given) throws IOException, InterruptedException {
    Map<String, String> implied =
        Map.of(
            Keys.WATCH.name(),
            "true",
            Keys.WAIT.name(),
            "false",
            ServerKeys.SERVING.name(),
            "true");
    return new ForegroundRun(invocation, given, implied).drain(this::serve);
  }

  /** What the routes inject. */
  static List<Object> services(Backend backend, JobStore jobs, Runs runs) {
    CallbackFactory callbacks = new CallbackFactory();
    return List.of(
        backend,
        new CallbackService(gateway -> callbacks.endpoint(backend.wiring(), gateway)),
        new JobControl(
            () -> executions(jobs), null, () -> backend.wiring().owners(), runs, Instant.MIN));
  }

  private Execution serve(RunLoop loop, Observer observer)
      throws IOException, InterruptedException {
    Settings settings = loop.wiring().settings();
    InetSocketAddress address =
        settings.parsed(ServerKeys.LISTEN, HttpListener::addressOf).orElseThrow();
    AlertService.check(settings);
    loop.wiring().owners().checkFree();
    Backend backend = new Backend(loop::wiring);
    Users users = new UseCases(loop.wiring()).users();
    ScheduledExecutorService timer = Executors.newScheduledThreadPool(2, Threads.named("intake"));
    try (ServerLog unusedLog = new ServerLog(observer);
        JobStore jobs = JobStore.open(loop.wiring());
        HttpListener listener =
            new HttpListener(
                address,
                HttpLimits.STATED,
                WebApp.of(users, services(backend, jobs, Container.runs())))) {
      CompletableFuture<Void> unused = signal.thenRun(listener::refuseNewRequests);
      backend.scheduleUpkeep(timer);
      greet(listener.url(), observer);
      if (!address.getAddress().isLoopbackAddress()) {
        observer.announce(
            "other hosts can reach this address, and passwords and texts travel unencrypted: listen"
                + " on 127.0.0.1 behind a TLS proxy");
      }
      if (users.all().isEmpty()) {
        observer.announce(
            "nobody can log in yet: "
                + LoginFilter.HOW_TO_ADD
                + " --queue "
                + loop.wiring().layout().root());
      }
      onListening.accept(listener.url());
      return keepSending(loop, observer);
    } finally {
      timer.shutdown();
    }
  }

  private void greet(String url, Observer observer) {
    if (invocation.has("json")) {
      observer.announce("listening on " + url);
    } else {
      invocation.console().say("Listening on " + url);
    }
  }

  /** Where a watcher would exit, as on a full disk, this waits and takes the queue again. */
  private Execution keepSending(RunLoop loop, Observer observer) throws InterruptedException {
    Duration pause = FIRST_PAUSE;
    while (true) {
      long began = System.nanoTime();
      Execution total;
      try {
        total = loop.run(OptionalLong.empty());
      } catch (IOException e) {
        total = Execution.NONE.failed(Disk.describe(e));
      } catch (BatchRuntimeException e) {
        total = Execution.NONE.failed(Disk.describe(JobStore.unusable(e)));
      } catch (SettingsException e) {
        total = Execution.NONE.failed(String.valueOf(e.getMessage()));
      }
      if (total.status() != BatchStatus.FAILED || signal.isDone()) {
        return total;
      }
      pause = System.nanoTime() - began > LONGEST_PAUSE.toNanos() ? FIRST_PAUSE : pause;
      observer.announce(
          "sending starts again in " + Durations.format(pause) + ": " + total.report().problem());
      if (signal.copy().completeOnTimeout(false, pause.toMillis(), TimeUnit.MILLISECONDS).join()) {
        return total;
      }
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    }
  }

  private static Executions executions(JobStore jobs) {
    try {
      return jobs.executions();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
