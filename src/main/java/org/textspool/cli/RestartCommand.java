package org.textspool.cli;

import jakarta.batch.operations.NoSuchJobExecutionException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.textspool.batch.Executions;
import org.textspool.config.SettingsException;
import org.textspool.spool.Holder;
import org.textspool.spool.LocalSpool;
import org.textspool.spool.QueueBusyException;
import org.textspool.spool.Spool;

/** {@code restart}: a new execution of the job instance that did not finish. */
final class RestartCommand implements Command {
  @Override
  public Usage usage() {
    return Run.usage(
            "restart",
            "Restart a failed, stopped or killed execution, with its flags but for --url.")
        .arguments("ID", "0..1", "The execution. Default: the newest such.");
  }

  @Override
  public int run(Call call) throws IOException, InterruptedException {
    Container.warmUp();
    Map<String, String> given;
    long id;
    try (Spool spool = call.wiring().spool();
        JobStore store = JobStore.open(spool)) {
      Executions executions = store.executions();
      id = choose(call, executions, spool);
      given = executions.settingsOf(id);
    }
    given.putAll(call.given());
    return new Run(call, given).drain(OptionalLong.of(id));
  }

  private static long choose(Call call, Executions executions, Spool spool) throws IOException {
    List<Holder> holders = spool.holders();
    if (spool instanceof LocalSpool && !holders.isEmpty()) {
      throw QueueBusyException.heldBy(spool.layout(), holders.get(0).describe());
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
