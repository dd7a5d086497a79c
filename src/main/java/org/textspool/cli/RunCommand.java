package org.textspool.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;
import org.textspool.message.Pause;
import org.textspool.search.DryRun;
import org.textspool.util.Durations;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Send what is due.")
final class RunCommand extends Subcommand.Sending {
  @Option(names = "--dry-run", description = "Report what would be sent, and change nothing.")
  boolean dryRun;

  @Override
  boolean sends() {
    return !dryRun;
  }

  @Override
  int run(Invocation invocation) throws IOException, InterruptedException {
    if (!dryRun) {
      return new ForegroundRun(invocation, invocation.given()).drain(OptionalLong.empty());
    }
    DryRun.Result result = invocation.useCases().dryRun();
    for (Pause pause : invocation.useCases().paused()) {
      invocation.console().warn(pause.describe(invocation.times()));
    }
    invocation.show(result, () -> print(result, invocation));
    return result.unsendable() > 0 ? Exit.SOME_LEFT : Exit.OK;
  }

  private static void print(DryRun.Result result, Invocation invocation) {
    Console console = invocation.console();
    Double seconds = result.seconds();
    console.say(
        "Would send %s in %s%s."
            .formatted(
                Words.count(result.messages(), "message"),
                Words.count(result.segments(), "segment"),
                seconds == null
                    ? ""
                    : ", taking "
                        + Durations.format(Duration.ofMillis(Math.round(seconds * 1000)))
                        + " at the set rate"));
    if (result.notDue() > 0) {
      console.say(
          "%d not due yet, in %s; the first at %s."
              .formatted(
                  result.notDue(),
                  Words.count(result.notDueSegments(), "segment"),
                  Words.time(result.firstDue(), invocation.times())));
    }
    if (result.limited() > 0) {
      console.say(result.limited() + " of those would be kept back by a limit.");
    }
    if (result.duplicate() > 0) {
      console.say(Words.count(result.duplicate(), "duplicate") + " would be removed.");
    }
    for (DryRun.Sender sender : result.senders()) {
      console.say(
          "  "
              + sender.messages()
              + " from "
              + requireNonNullElse(sender.from(), "the gateway's own sender"));
    }
    new PreviewReport(invocation).printCosts(result.ucs2(), result.forcingUcs2(), result.fitting());
    if (result.unsendable() > 0) {
      console.say(result.unsendable() + " would not be sent:");
      result
          .problems()
          .forEach(problem -> console.say("  " + problem.file() + ": " + problem.reason()));
    }
    if (result.sampleRequest() != null) {
      console.say("A sample request:");
      result.sampleRequest().lines().forEach(line -> console.say(("  " + line).stripTrailing()));
    }
  }
}
