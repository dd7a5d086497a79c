package org.textspool.cli;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.textspool.app.CampaignService;
import org.textspool.app.ImportRequest;
import org.textspool.app.ImportService.Imported;
import org.textspool.search.CsvCheck;
import org.textspool.search.CsvListener;
import org.textspool.search.Preview;
import org.textspool.util.BadInputException;

/** Takes a person through an import: the bad rows, the progress, the result. */
final class ImportDialogue implements CsvListener {
  private static final int MOST_WARNINGS = 20;
  private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(2);

  private final Invocation invocation;
  private final Console console;
  private final ImportRequest request;
  private final Clock clock;
  private Instant lastReport;
  private int warnings;

  ImportDialogue(Invocation invocation, ImportRequest request, Clock clock) {
    this.invocation = invocation;
    this.console = invocation.console();
    this.request = request;
    this.clock = clock;
    this.lastReport = clock.instant();
  }

  int run() throws IOException, BadInputException {
    Imported result = invocation.useCases().imports().importCsv(request, this);
    result.warnings().forEach(this::warn);
    Preview.Result preview = result.preview();
    if (preview == null) {
      invocation.show(result, () -> print(result));
    } else {
      new PreviewReport(invocation).show(preview, result, () -> printRows(result));
    }
    if (result.badRows() > 0) {
      return result.refused() ? Exit.USAGE : Exit.SOME_LEFT;
    }
    return preview != null && preview.leavesSome() ? Exit.SOME_LEFT : Exit.OK;
  }

  int replace(CampaignService.Request how) throws IOException, BadInputException {
    CampaignService.Replaced result = invocation.useCases().imports().replace(request, how, this);
    result.warnings().forEach(this::warn);
    return new CampaignReport(invocation).show(result);
  }

  @Override
  public void bad(long line, String reason) {
    warn("line " + line + ": " + reason);
  }

  @Override
  public void allBad(long rows, CsvCheck.Problem first) {
    warn(
        "line %d: %s (%s alike)"
            .formatted(first.line(), first.reason(), Words.count(rows - 1, "more row")));
  }

  @Override
  public void repeated(long line, long firstLine) {
    if (!request.skipRepeats() && warnings++ < MOST_WARNINGS) {
      String outcome =
          hasKeys()
              ? "and goes too unless its key is the same"
              : "so that person gets the text twice";
      warn(
          "line %d repeats line %d, %s; --skip-repeats leaves it out"
              .formatted(line, firstLine, outcome));
    }
  }

  @Override
  public void progress(Stage stage, long messages) {
    Instant now = clock.instant();
    if (!now.isBefore(lastReport.plus(BETWEEN_REPORTS))) {
      lastReport = now;
      warn(
          Words.count(messages, "message")
              + " "
              + stage.name().toLowerCase(Locale.ROOT)
              + " so far");
    }
  }

  private void print(Imported result) {
    long fresh = result.messages() - result.alreadyWaiting();
    if (!result.refused()) {
      String cost =
          result.alreadyWaiting() > 0 ? "" : " in " + Words.count(result.segments(), "segment");
      console.say("Queued " + Words.count(fresh, "message") + cost + ".");
      if (result.queued() < fresh) {
        console.say(
            "An earlier try, which was cut off, had queued "
                + (fresh - result.queued())
                + " of them.");
      }
    }
    printRows(result);
    if (result.id() != null) {
      console.say("To take back what is unsent: textspool drop --import " + result.id());
    }
  }

  private void printRows(Imported result) {
    if (result.refused()) {
      console.warn(
          "nothing %s queued: correct the %s, or add --skip-bad-rows"
              .formatted(
                  request.dryRun() ? "would be" : "was", Words.count(result.badRows(), "bad row")));
      return;
    }
    if (hasKeys() && !request.dryRun()) {
      console.say("A run sends only those whose keys are new.");
    }
    if (result.alreadyWaiting() > 0) {
      console.say(
          "Not changed: "
              + Words.count(result.alreadyWaiting(), "row")
              + " with the key of a message that still waits. A run removes the same text and holds"
              + " another. To have the queue follow a sheet, use --replace NAME.");
    }
    if (result.earlierRows() > 0) {
      console.say(
          "Those are the rows that were taken back; "
              + result.earlierRows()
              + " more had been queued before.");
    }
    if (result.leftOutRows() > 0) {
      console.say("Left out " + Words.count(result.leftOutRows(), "row") + " by --where.");
    }
    if (result.repeatedRows() > 0) {
      String rows = Words.count(result.repeatedRows(), "row");
      console.say(
          request.skipRepeats()
              ? "Skipped " + rows + " that repeated an earlier one."
              : rows + " repeated an earlier one.");
    }
    if (result.badRows() > 0) {
      console.say(
          "Skipped "
              + Words.count(result.badRows(), "bad row")
              + (hasKeys()
                  ? ". Correct the file and import it again."
                  : ". Import corrections from a file of their own, or the good rows go twice."));
    }
  }

  private boolean hasKeys() {
    return request.options().containsKey("dedup-key");
  }

  private void warn(String line) {
    console.warn(request.file() + ": " + line);
  }
}
