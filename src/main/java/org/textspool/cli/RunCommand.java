package org.textspool.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;
import org.textspool.app.Wiring;
import org.textspool.index.DryRun;
import org.textspool.spool.QueueStore;
import org.textspool.util.Durations;

/** {@code run}, and its dry run. */
final class RunCommand implements Command {
  @Override
  public Usage usage() {
    return ForegroundRun.usage("run", "Send what is due.")
        .flag("dry-run", "Report what would be sent, and change nothing.");
  }

  @Override
  public int run(Invocation call) throws IOException, InterruptedException {
    if (!call.has("dry-run")) {
      return new ForegroundRun(call, call.given()).drain(OptionalLong.empty());
    }
    Wiring wiring = call.wiring();
    try (QueueStore store = wiring.store()) {
      DryRun.Result forecast =
          DryRun.of(call.finder(wiring, store).survey(), wiring.plan(store).screening());
      call.answer(forecast::writeTo, () -> print(forecast, call.console()));
      return forecast.unsendable() > 0 ? Exit.SOME_LEFT : Exit.OK;
    }
  }

  private static void print(DryRun.Result forecast, Console console) {
    Duration time = forecast.time();
    console.say(
        "Would send %s in %s%s."
            .formatted(
                Words.count(forecast.messages(), "message"),
                Words.count(forecast.segments(), "segment"),
                time == null ? "" : ", taking " + Durations.format(time) + " at the set rate"));
    if (forecast.notDue() > 0) {
      console.say(forecast.notDue() + " not due yet.");
    }
    if (forecast.unicode() > 0) {
      console.say(
          forecast.unicode() + " in UCS-2, at 70 characters a segment instead of 160, because of:");
      forecast
          .forcing()
          .forEach(
              costly ->
                  console.say(
                      "  %s %s in %d"
                          .formatted(costly.code(), costly.character(), costly.messages())));
    }
    if (forecast.unsendable() > 0) {
      console.say(forecast.unsendable() + " would not be sent:");
      forecast
          .problems()
          .forEach(problem -> console.say("  " + problem.file() + ": " + problem.reason()));
    }
    if (forecast.sample() != null) {
      console.say("A sample request:");
      forecast.sample().lines().forEach(line -> console.say(("  " + line).stripTrailing()));
    }
  }
}
