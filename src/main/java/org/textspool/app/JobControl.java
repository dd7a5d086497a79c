package org.textspool.app;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.textspool.app.RefusedException.Rule;
import org.textspool.job.Execution;
import org.textspool.job.Executions;
import org.textspool.job.LiveCounts;
import org.textspool.job.Report;
import org.textspool.job.Runs;
import org.textspool.message.LockOwner;
import org.textspool.settings.SettingsException;
import org.textspool.spool.QueueStore;

/** Starts, stops, restarts and lists the job's executions, and holds the rules for that. */
public final class JobControl {
  /** What a caller may set. None of these chooses a file, a host or what is recorded. */
  private static final List<String> OPEN_TO_CALLERS =
      List.of("workers", "rate", "in-doubt", "ordered", "timeout", "give-up-after");

  private static final Duration STOP_TIMEOUT = Duration.ofMinutes(2);

  private final Supplier<Executions> executions;
  private final Function<Map<String, String>, Wiring> settings;
  private final Runs runs;
  private final Instant deployed;
  private final boolean watched;
  private long lastStarted = -1;

  /**
   * @param settings gives the settings under an execution's parameters
   * @param deployed an execution that began before this, and has left no counts, was killed
   */
  public JobControl(
      Supplier<Executions> executions,
      Function<Map<String, String>, Wiring> settings,
      Runs runs,
      Instant deployed) {
    this(executions, settings, runs, deployed, false);
  }

  private JobControl(
      Supplier<Executions> executions,
      Function<Map<String, String>, Wiring> settings,
      Runs runs,
      Instant deployed,
      boolean watched) {
    this.watched = watched;
    this.executions = executions;
    this.settings = settings;
    this.runs = runs;
    this.deployed = deployed;
  }

  /** For a command, in whose process nothing runs yet. */
  public JobControl(Executions executions, Function<Map<String, String>, Wiring> settings) {
    this(() -> executions, settings, new Runs(), Instant.MIN);
  }

  /** For a process whose watcher begins and ends the executions, so that callers only look. */
  public static JobControl besideWatcher(
      Supplier<Executions> executions, Supplier<Wiring> settings, Runs runs) {
    return new JobControl(executions, parameters -> settings.get(), runs, Instant.MIN, true);
  }

  /** Whether a watcher begins and ends the executions. */
  public boolean isWatched() {
    return watched;
  }

  public Execution show(long id) {
    return live(executions.get().show(id));
  }

  public List<Execution> newest(int count) {
    return executions.get().newest(count).stream().map(this::live).toList();
  }

  public synchronized long start(Map<String, String> parameters) throws IOException {
    checkNotWatched();
    checkReady(Map.of(), parameters);
    lastStarted = executions.get().start(parameters);
    return lastStarted;
  }

  public synchronized long restart(long id, Map<String, String> parameters) throws IOException {
    checkNotWatched();
    Map<String, String> changed = new HashMap<>(parameters);
    Execution stored = executions.get().show(id);
    if (stored.isRunning() && !live(stored).isRunning()) {
      changed.put("jberet.restart.mode", "force");
    } else {
      checkRestartable(id);
    }
    checkReady(executions.get().settingsOf(id), parameters);
    lastStarted = executions.get().restart(id, changed);
    return lastStarted;
  }

  /** The execution that a restart in the foreground continues: the one named, or the newest. */
  public long toRestart(QueueStore store, OptionalLong named) throws IOException {
    store.checkFree();
    if (named.isPresent()) {
      checkRestartable(named.getAsLong());
      return named.getAsLong();
    }
    return executions
        .get()
        .newestRestartable()
        .orElseThrow(
            () ->
                new RefusedException(
                    Rule.NOTHING_TO_RESTART, "no execution is failed, stopped or killed"));
  }

  public void stop(long id) {
    checkNotWatched();
    if (!show(id).isRunning()) {
      throw new RefusedException(
          Rule.WRONG_EXECUTION_STATUS, "execution " + id + " is not running");
    }
    executions.get().operator().stop(id);
  }

  /** Asks whoever drains the queue to finish, waits for that, and returns who it was. */
  public static List<LockOwner> stopOwners(QueueStore store)
      throws IOException, InterruptedException {
    List<LockOwner> asked = store.owners();
    for (LockOwner owner : asked) {
      store.layout().prepare();
      store.requestStop(owner);
    }
    long deadline = System.nanoTime() + STOP_TIMEOUT.toNanos();
    while (!Collections.disjoint(store.owners(), asked)) {
      if (System.nanoTime() - deadline > 0) {
        throw new IOException("the run was asked to stop, and is still waiting for its requests");
      }
      Thread.sleep(100);
    }
    return asked;
  }

  /** Whether an execution is on its way in this process. */
  public synchronized boolean isBusy() {
    return !runs.isIdle() || (lastStarted >= 0 && executions.get().show(lastStarted).isRunning());
  }

  private void checkNotWatched() {
    if (watched) {
      throw new RefusedException(
          Rule.WRONG_EXECUTION_STATUS,
          "this server sends whatever is due, and starts and ends its executions itself: hold"
              + " messages to keep them back, or end it with 'textspool stop'");
    }
  }

  private void checkRestartable(long id) {
    Optional<String> obstacle = executions.get().whyNotRestartable(id);
    if (obstacle.isPresent()) {
      throw new RefusedException(Rule.WRONG_EXECUTION_STATUS, obstacle.get());
    }
  }

  private void checkReady(Map<String, String> earlier, Map<String, String> asked)
      throws IOException {
    if (!OPEN_TO_CALLERS.containsAll(asked.keySet())) {
      throw new RefusedException(
          Rule.WRONG_PARAMETER, "a caller may set only " + String.join(", ", OPEN_TO_CALLERS));
    }
    Map<String, String> all = new HashMap<>(earlier);
    all.putAll(asked);
    Wiring wiring = settings.apply(all);
    try (QueueStore store = wiring.store()) {
      checkSettings(wiring, store, asked.keySet());
      store.checkFree();
    }
    if (isBusy()) {
      throw new RefusedException(
          Rule.WRONG_EXECUTION_STATUS, "an execution is running on this server");
    }
  }

  /** A wrong setting is the caller's fault only if the caller gave it. */
  private static void checkSettings(Wiring wiring, QueueStore store, Set<String> asked) {
    try {
      wiring.check(store);
    } catch (SettingsException e) {
      String message = String.valueOf(e.getMessage());
      throw asked.stream().anyMatch(message::startsWith)
          ? new RefusedException(Rule.WRONG_PARAMETER, message)
          : e;
    }
  }

  /** An execution that has not stored its end is running here, or elsewhere, or was killed. */
  private Execution live(Execution stored) {
    Optional<Report> here = runs.progress(stored.id());
    if (here.isPresent()
        || !(stored.isRunning() || Executions.KILLED.equals(stored.report().problem()))) {
      return here.map(report -> stored.with(stored.status(), report)).orElse(stored);
    }
    try (QueueStore store = settings.apply(Map.of()).store()) {
      Optional<Execution> counted = new LiveCounts(store.layout()).complete(stored, store);
      // WildFly leaves a killed execution STARTED, and the standard API has no call to fail it.
      boolean killedEarly =
          stored.isRunning()
              && requireNonNullElse(stored.started(), Instant.MAX).isBefore(deployed);
      return counted.orElse(killedEarly ? stored.failed(Executions.KILLED) : stored);
    } catch (IOException | SettingsException e) {
      return stored;
    }
  }
}
