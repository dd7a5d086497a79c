package org.textspool.cli;

import jakarta.batch.operations.NoSuchJobExecutionException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.textspool.job.Executions;
import org.textspool.settings.SettingsException;
import org.textspool.spool.LocalStore;
import org.textspool.spool.LockOwner;
import org.textspool.spool.QueueBusyException;
import org.textspool.spool.QueueStore;

/** {@code restart}: a new execution of the job instance that did not finish. */
final class RestartCommand implements Command {
  @Override
  public Usage usage() {
    return ForegroundRun.usage(
            "restart",
            "Restart a failed, stopped or killed execution, with its flags but for --url.")
        .arguments("ID", "0..1", "The execution. Default: the newest such.");
  }

  @Override
  public int run(Invocation call) throws IOException, InterruptedException {
    Container.warmUp();
    Map<String, String> given;
    long id;
    try (QueueStore store = call.wiring().store();
        JobStore jobs = JobStore.open(store)) {
      Executions executions = jobs.executions();
      id = choose(call, executions, store);
      given = executions.settingsOf(id);
    }
    given.putAll(call.given());
    return new ForegroundRun(call, given).drain(OptionalLong.of(id));
  }

  private static long choose(Invocation call, Executions executions, QueueStore store)
      throws IOException {
    List<LockOwner> owners = store.owners();
    if (store instanceof LocalStore && !owners.isEmpty()) {
      throw QueueBusyException.heldBy(store.layout(), owners.get(0).describe());
    }
    if (call.arguments().isEmpty()) {
      return executions
          .newestRestartable()
          .orElseThrow(
              () ->
                  new SettingsException(
                      "no execution is failed, stopped or killed: use 'textspool run'"));
    }
    String typed = call.arguments().get(0);
    long id = typed.matches("[0-9]{1,18}") ? Long.parseLong(typed) : -1;
    try {
      Optional<String> obstacle = executions.whyNotRestartable(id);
      if (obstacle.isPresent()) {
        throw new SettingsException(obstacle.get());
      }
      return id;
    } catch (NoSuchJobExecutionException e) {
      throw new SettingsException("there is no such execution: 'textspool executions' lists them");
    }
  }
}
