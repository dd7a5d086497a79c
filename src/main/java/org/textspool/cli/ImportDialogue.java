package org.textspool.cli;

import jakarta.json.stream.JsonGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.Map;
import org.textspool.index.CsvCheck;
import org.textspool.index.CsvFile;
import org.textspool.index.CsvImport;
import org.textspool.spool.Enqueuer;
import org.textspool.util.BadInputException;

/** Takes a person through an import: the bad rows, the decision, the result. */
final class ImportDialogue implements CsvCheck.Listener {
  private static final int MOST_IN_JSON = 1000;
  private static final int MOST_WARNINGS = 20;

  private final Invocation call;
  private final Map<Long, String> badRows = new LinkedHashMap<>();
  private String file = "";
  private int warnings;

  ImportDialogue(Invocation call) {
    this.call = call;
  }

  int run(Enqueuer producer, CsvFile sheet) throws IOException, BadInputException {
    file = sheet.file().toString();
    try {
      if (!Files.isRegularFile(sheet.file()) || !Files.isReadable(sheet.file())) {
        throw new BadInputException(
            "there is no such file, or this user cannot read it; a pipe will not do, as it is read"
                + " twice");
      }
      CsvCheck check = CsvCheck.of(sheet, this);
      boolean refused = check.badRows() > 0 && !call.has("skip-bad-rows");
      long queued =
          refused || check.messages() == 0
              ? 0
              : new CsvImport(producer, sheet, check).run(call.has("again"));
      call.answer(json -> write(json, check, queued), () -> print(check, queued, refused));
      if (check.badRows() > 0) {
        return refused ? Exit.USAGE : Exit.SOME_LEFT;
      }
      return Exit.OK;
    } catch (BadInputException e) {
      throw e.at(file);
    }
  }

  @Override
  public void bad(long line, String reason) {
    call.console().warn(file + ": line " + line + ": " + reason);
    if (badRows.size() < MOST_IN_JSON) {
      badRows.put(line, reason);
    }
  }

  @Override
  public void repeated(long line, long firstLine) {
    if (warnings++ < MOST_WARNINGS) {
      call.console()
          .warn(
              "%s: line %d repeats line %d, so that person gets the text twice"
                  .formatted(file, line, firstLine));
    }
  }

  private void print(CsvCheck check, long queued, boolean refused) {
    Console console = call.console();
    if (refused) {
      console.warn(
          "nothing was queued: correct the "
              + Words.count(check.badRows(), "bad row")
              + ", or add --skip-bad-rows");
      return;
    }
    console.say(
        "Queued %s in %s."
            .formatted(
                Words.count(check.messages(), "message"),
                Words.count(check.segments(), "segment")));
    if (queued < check.messages()) {
      console.say(
          "An earlier try, which was cut off, had queued "
              + (check.messages() - queued)
              + " of them.");
    }
    if (check.repeatedRows() > 0) {
      console.say(Words.count(check.repeatedRows(), "row") + " repeated an earlier one.");
    }
    if (check.badRows() > 0) {
      console.say(
          "Skipped "
              + Words.count(check.badRows(), "bad row")
              + ". Import corrections from a file of their own, or the good rows go twice.");
    }
  }

  private void write(JsonGenerator json, CsvCheck check, long queued) {
    json.write("queued", queued)
        .write("messages", check.messages())
        .write("segments", check.segments())
        .write("badRows", check.badRows())
        .write("repeatedRows", check.repeatedRows());
    json.writeStartArray("problems");
    badRows.forEach(
        (line, reason) ->
            json.writeStartObject().write("line", line).write("reason", reason).writeEnd());
    json.writeEnd();
  }
}
