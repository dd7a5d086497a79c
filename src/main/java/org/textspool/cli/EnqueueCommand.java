package org.textspool.cli;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.app.ImportRequest;
import org.textspool.app.Views;
import org.textspool.app.Wiring;
import org.textspool.format.MessageReader;
import org.textspool.settings.Keys;
import org.textspool.settings.SettingsException;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(description = "Queue a message, or one for each row of a CSV file.")
final class EnqueueCommand extends Subcommand.OnQueue {
  @Mixin MessageOptions message = new MessageOptions();

  @Option(
      names = "--csv",
      paramLabel = "FILE",
      description =
          "A header row, and a row for each message. Every option above may name {columns}.")
  @Nullable Path csv;

  @Option(
      names = "--to-column",
      paramLabel = "NAME",
      description = "The recipients' column. Default: to, phone, mobile or number.")
  @Nullable String toColumn;

  @Option(names = "--skip-bad-rows", description = "Queue the good rows even if some are bad.")
  boolean skipBadRows;

  @Option(names = "--again", description = "Queue an import that was queued before.")
  boolean again;

  @Mixin CommandSpec reading = SettingFlags.of(Keys.READING);

  @Override
  int run(Invocation invocation) throws IOException, BadInputException {
    Wiring wiring = invocation.wiring();
    // A wrong queue is reported before anyone types a text.
    wiring.layout();
    Map<String, String> members = message.members();
    if (members.containsKey("to") == (csv != null)) {
      throw new SettingsException("give either --to NUMBER or --csv FILE");
    }
    if (csv != null) {
      return new ImportDialogue(
              invocation, new ImportRequest(csv, toColumn, members, skipBadRows, again))
          .run();
    }
    if (!members.containsKey("text")) {
      members.put("text", standardInput(invocation.console(), wiring.charset()));
    }
    Views.Queued queued =
        invocation
            .queue()
            .enqueueing()
            .queue(invocation.queue().enqueueing().read(members).messages())
            .get(0);
    invocation.show(queued, () -> invocation.console().say(queued.id()));
    return Exit.OK;
  }

  /** The last line break is the one that echo or an editor adds. */
  private static String standardInput(Console console, Charset charset)
      throws IOException, BadInputException {
    if (console.interactive()) {
      console.warn("type the text, and end it with Ctrl-D");
    }
    byte[] typed = console.in().readNBytes(MessageReader.MAX_BYTES + 1);
    if (typed.length > MessageReader.MAX_BYTES) {
      throw new BadInputException(
          "the text is over the limit of " + MessageReader.MAX_BYTES / 1024 + " KiB: shorten it");
    }
    return Decoding.file(typed, charset, Decoding.SET_CHARSET)
        .replace("\r\n", "\n")
        .replaceFirst("\n\\z", "");
  }
}
