package org.textspool.api;

import jakarta.batch.runtime.BatchRuntime;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.textspool.app.Wiring;
import org.textspool.job.Execution;
import org.textspool.job.Executions;
import org.textspool.job.Runs;
import org.textspool.settings.SettingsException;
import org.textspool.spool.LocalStore;
import org.textspool.spool.LockOwner;
import org.textspool.spool.QueueBusyException;
import org.textspool.spool.QueueStore;
import org.textspool.war.ServerOwners;
import org.textspool.war.ServerSettings;

/** The job on this server, as the REST API and the schedule operate it. */
@ApplicationScoped
public class Job {
  /** What a caller may set. None of these chooses a file, a host or what is recorded. */
  private static final List<String> OPEN_TO_CALLERS =
      List.of("workers", "rate", "in-doubt", "ordered", "timeout", "give-up-after");

  private volatile Instant deployed = Instant.MIN;
  private long lastStarted = -1;

  @Inject Runs drains;

  /** From now on, executions can begin here however they are started. */
  public void open() {
    deployed = Instant.now();
    drains.supplyFrom(new ServerOwners(executions(), drains));
  }

  public Execution show(long id) {
    return live(executions().show(id));
  }

  public List<Execution> newest(int count) {
    return executions().newest(count).stream().map(this::live).toList();
  }

  public synchronized long start(Map<String, String> parameters) throws IOException {
    checkReady(Map.of(), parameters);
    lastStarted = executions().start(parameters);
    return lastStarted;
  }

  public synchronized long restart(long id, Map<String, String> parameters) throws IOException {
    Executions executions = executions();
    boolean killed = wasKilled(executions.show(id));
    Optional<String> obstacle = killed ? Optional.empty() : executions.whyNotRestartable(id);
    if (obstacle.isPresent()) {
      throw new Problem(Response.Status.CONFLICT, obstacle.get());
    }
    checkReady(executions.settingsOf(id), parameters);
    Map<String, String> changed = new HashMap<>(parameters);
    if (killed) {
      changed.put("jberet.restart.mode", "force");
    }
    lastStarted = executions.restart(id, changed);
    return lastStarted;
  }

  public void stop(long id) {
    if (!show(id).isRunning()) {
      throw new Problem(Response.Status.CONFLICT, "execution " + id + " is not running");
    }
    executions().operator().stop(id);
  }

  /** Whether an execution is on its way on this server. */
  public synchronized boolean isBusy() {
    return !drains.isIdle() || (lastStarted >= 0 && executions().show(lastStarted).isRunning());
  }

  private static Executions executions() {
    return new Executions(BatchRuntime.getJobOperator());
  }

  private void checkReady(Map<String, String> earlier, Map<String, String> asked)
      throws IOException {
    if (!OPEN_TO_CALLERS.containsAll(asked.keySet())) {
      throw new Problem(
          Response.Status.BAD_REQUEST,
          "a caller may set only " + String.join(", ", OPEN_TO_CALLERS));
    }
    Map<String, String> all = new HashMap<>(earlier);
    all.putAll(asked);
    Wiring wiring = ServerSettings.wiring(all);
    try (QueueStore store = wiring.store()) {
      check(wiring, store, asked.keySet());
      List<LockOwner> owners = store instanceof LocalStore ? store.owners() : List.of();
      if (!owners.isEmpty()) {
        throw QueueBusyException.heldBy(store.layout(), owners.get(0).describe());
      }
    }
    if (isBusy()) {
      throw new Problem(Response.Status.CONFLICT, "an execution is running on this server");
    }
  }

  private static void check(Wiring wiring, QueueStore store, Set<String> asked) {
    try {
      wiring.plan(store).screening().routes().close();
    } catch (SettingsException e) {
      String message = String.valueOf(e.getMessage());
      throw asked.stream().anyMatch(message::startsWith)
          ? new Problem(Response.Status.BAD_REQUEST, message)
          : e;
    }
  }

  private Execution live(Execution stored) {
    if (wasKilled(stored)) {
      return stored.failed(Executions.KILLED);
    }
    return drains
        .progress(stored.id())
        .map(report -> stored.with(stored.status(), report))
        .orElse(stored);
  }

  /** WildFly leaves such an execution STARTED, and the standard API has no call to fail it. */
  private boolean wasKilled(Execution execution) {
    return execution.isRunning()
        && execution.started() != null
        && execution.started().isBefore(deployed)
        && drains.progress(execution.id()).isEmpty();
  }
}
