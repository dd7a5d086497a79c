package org.textspool.cli;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.textspool.app.CampaignService;
import org.textspool.search.CampaignDiff;
import org.textspool.util.Times;

/** Prints what replacing a campaign has changed, or would change. */
record CampaignReport(Invocation invocation) {
  /** Returns the exit code. */
  int show(CampaignService.Replaced result) {
    invocation.show(result, () -> print(result));
    if (result.refused()) {
      return Exit.USAGE;
    }
    return result.badRows() > 0 ? Exit.SOME_LEFT : Exit.OK;
  }

  private void print(CampaignService.Replaced result) {
    Console console = invocation.console();
    if (result.dryRun() || !result.refused()) {
      console.say(
          "Campaign %s%s: %d added, %d changed, %d withdrawn, %d unchanged, %d already sent."
              .formatted(
                  result.name(),
                  result.dryRun() ? " would have" : "",
                  result.added(),
                  result.changed(),
                  result.withdrawn(),
                  result.unchanged(),
                  result.alreadySent()));
    }
    if (result.dryRun() && !result.differences().isEmpty()) {
      Times times = invocation.times();
      console.table(result.differences().stream().map(each -> cells(each, times)).toList());
    }
    if (result.needsYes() != null) {
      console.warn("it would be refused, because " + result.needsYes() + ", add --yes");
    }
    String bad = Words.count(result.badRows(), "bad row");
    if (result.refused()) {
      console.warn(
          "nothing %s changed: correct the %s, or add --skip-bad-rows"
              .formatted(result.dryRun() ? "would be" : "was", bad));
    } else if (result.badRows() > 0) {
      console.say("Skipped " + bad + ". A bad row counts as one that has left the sheet.");
    }
  }

  private static List<String> cells(CampaignDiff.Difference row, Times times) {
    return Stream.of(
            row.change(),
            row.to(),
            row.ref(),
            row.sendAt() == null ? null : times.of(row.sendAt()),
            row.text())
        .map(cell -> Objects.requireNonNullElse(cell, ""))
        .toList();
  }
}
