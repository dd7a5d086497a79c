package org.textspool.cli;

import java.io.IOException;
import org.textspool.app.ImportRequest;
import org.textspool.app.Views;
import org.textspool.index.CsvCheck;
import org.textspool.util.BadInputException;

/** Takes a person through an import: the bad rows, the decision, the result. */
final class ImportDialogue implements CsvCheck.Listener {

  private static final int MOST_WARNINGS = 20;

  private final Invocation invocation;
  private final ImportRequest request;
  private int warnings;

  ImportDialogue(Invocation invocation, ImportRequest request) {
    this.invocation = invocation;
    this.request = request;
  }

  int run() throws IOException, BadInputException {
    Views.Imported result = invocation.queue().importCsv(request, this);
    invocation.show(result, () -> print(result));
    if (result.badRows() > 0) {
      return result.refused() ? Exit.USAGE : Exit.SOME_LEFT;
    }
    return Exit.OK;
  }

  @Override
  public void bad(long line, String reason) {
    invocation.console().warn(request.file() + ": line " + line + ": " + reason);
  }

  @Override
  public void repeated(long line, long firstLine) {
    if (warnings++ < MOST_WARNINGS) {
      invocation
          .console()
          .warn(
              "%s: line %d repeats line %d, so that person gets the text twice"
                  .formatted(request.file(), line, firstLine));
    }
  }

  private void print(Views.Imported result) {
    Console console = invocation.console();
    if (result.refused()) {
      console.warn(
          "nothing was queued: correct the "
              + Words.count(result.badRows(), "bad row")
              + ", or add --skip-bad-rows");
      return;
    }
    console.say(
        "Queued %s in %s."
            .formatted(
                Words.count(result.messages(), "message"),
                Words.count(result.segments(), "segment")));
    if (result.queued() < result.messages()) {
      console.say(
          "An earlier try, which was cut off, had queued "
              + (result.messages() - result.queued())
              + " of them.");
    }
    if (result.repeatedRows() > 0) {
      console.say(Words.count(result.repeatedRows(), "row") + " repeated an earlier one.");
    }
    if (result.badRows() > 0) {
      console.say(
          "Skipped "
              + Words.count(result.badRows(), "bad row")
              + ". Import corrections from a file of their own, or the good rows go twice.");
    }
  }
}
