package org.textspool.app;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.textspool.app.RefusedException.Rule;
import org.textspool.job.Execution;
import org.textspool.job.Executions;
import org.textspool.job.Report;
import org.textspool.job.Runs;
import org.textspool.settings.SettingsException;

/** Starts, stops, restarts and lists the job's executions, and holds the rules for that. */
public final class JobControl {
  /** What a caller may set. None of these chooses a file, a host or what is recorded. */
  private static final List<String> OPEN_TO_CALLERS =
      List.of("workers", "rate", "in-doubt", "ordered", "timeout", "give-up-after");

  private final Supplier<Executions> executions;
  private final @Nullable Consumer<Map<String, String>> settingsCheck;
  private final IOSupplier<QueueOwners> owners;
  private final Runs runs;
  private final Instant deployed;
  private long lastStarted = -1;

  /**
   * @param settingsCheck refuses wrong settings under an execution's parameters; null where a
   *     watcher begins and ends the executions, so that callers only look
   * @param deployed an execution that began before this, and has left no counts, was killed
   */
  public JobControl(
      Supplier<Executions> executions,
      @Nullable Consumer<Map<String, String>> settingsCheck,
      IOSupplier<QueueOwners> owners,
      Runs runs,
      Instant deployed) {
    this.executions = executions;
    this.settingsCheck = settingsCheck;
    this.owners = owners;
    this.runs = runs;
    this.deployed = deployed;
  }

  /** For a command, in whose process nothing runs yet. */
  public JobControl(Executions executions, QueueOwners owners) {
    this(() -> executions, null, () -> owners, new Runs(), Instant.MIN);
  }

  /** Whether a watcher begins and ends the executions. */
  public boolean isWatched() {
    return settingsCheck == null;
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
  public long toRestart(OptionalLong named) throws IOException {
    owners.get().checkFree();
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

  /** Whether an execution is on its way in this process. */
  public synchronized boolean isBusy() {
    return !runs.isIdle() || (lastStarted >= 0 && executions.get().show(lastStarted).isRunning());
  }

  private void checkNotWatched() {
    if (isWatched()) {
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
    checkSettings(all, asked.keySet());
    owners.get().checkFree();
    if (isBusy()) {
      throw new RefusedException(
          Rule.WRONG_EXECUTION_STATUS, "an execution is running on this server");
    }
  }

  /** A wrong setting is the caller's fault only if the caller gave it. */
  private void checkSettings(Map<String, String> all, Set<String> asked) {
    try {
      requireNonNull(settingsCheck).accept(all);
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
    try {
      Optional<Execution> counted = owners.get().complete(stored);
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
