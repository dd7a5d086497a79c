package org.textspool.cli;

import jakarta.batch.operations.NoSuchJobExecutionException;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.textspool.app.JobControl;
import org.textspool.job.Executions;
import org.textspool.settings.SettingsException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** A new execution of the job instance that did not finish. */
@Command(
    description = "Restart a failed, stopped or killed execution, with its flags but for --url.")
final class RestartCommand extends Subcommand.Sending {
  @Parameters(
      paramLabel = "ID",
      arity = "0..1",
      description = "The execution. Default: the newest such.")
  @Nullable String typed;

  @Override
  int run(Invocation invocation) throws IOException, InterruptedException {
    Container.warmUp();
    OptionalLong named =
        typed == null
            ? OptionalLong.empty()
            : OptionalLong.of(typed.matches("[0-9]{1,18}") ? Long.parseLong(typed) : -1);
    Map<String, String> given;
    long id;
    try (JobStore jobs = JobStore.open(invocation.wiring())) {
      Executions executions = jobs.executions();
      id = new JobControl(executions, invocation.wiring().owners()).toRestart(named);
      given = executions.settingsOf(id);
    } catch (NoSuchJobExecutionException e) {
      throw new SettingsException("there is no such execution: 'textspool executions' lists them");
    }
    given.putAll(invocation.given());
    return new ForegroundRun(invocation, given).drain(OptionalLong.of(id));
  }
}
