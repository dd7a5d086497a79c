package org.textspool.cli;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.app.CampaignService;
import org.textspool.app.EnqueueService;
import org.textspool.app.ImportRequest;
import org.textspool.app.UseCases;
import org.textspool.app.Wiring;
import org.textspool.format.CsvTable;
import org.textspool.format.MessageList;
import org.textspool.format.MessageReader;
import org.textspool.format.TypedTime;
import org.textspool.search.Preview;
import org.textspool.settings.Keys;
import org.textspool.settings.SettingsException;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(description = "Queue a message, or one for each row of a CSV file or a workbook.")
final class EnqueueCommand extends Subcommand.OnQueue {
  @Mixin MessageOptions message = new MessageOptions();

  @Option(
      names = {"--csv", "--file"},
      paramLabel = "FILE",
      description =
          "CSV or .xlsx, with a header row and a row for each message. Every option of the message"
              + " may name {columns}.")
  @Nullable Path csv;

  @Option(
      names = "--sheet",
      paramLabel = "NAME",
      description = "The workbook's sheet. Default: the first that is visible.")
  @Nullable String sheet;

  @Option(
      names = "--to-column",
      paramLabel = "NAME",
      description = "The recipients' column. Default: to, phone, mobile or number.")
  @Nullable String toColumn;

  @Option(
      names = "--where",
      paramLabel = "COLUMN=VALUE",
      description = "Only the rows with this value, or with != those without it.")
  List<String> where = new ArrayList<>();

  @Option(names = "--skip-bad-rows", description = "Queue the good rows even if some are bad.")
  boolean skipBadRows;

  @Option(
      names = "--skip-repeats",
      description = "Leave out a row with the recipient, text and time of an earlier one.")
  boolean skipRepeats;

  @Option(names = "--again", description = "Queue an import that was queued before.")
  boolean again;

  @Option(
      names = "--replace",
      paramLabel = "NAME",
      description = "Make what is unsent of this campaign equal to the sheet.")
  @Nullable String replace;

  @Option(names = "--yes", description = "Replace although the sheet has lost most of its rows.")
  boolean yes;

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy",
      description = "How to read a date such as 01/02/2027.")
  @Nullable String dateOrder;

  @Option(
      names = "--dry-run",
      description = "Show the texts and what they cost, and queue nothing.")
  boolean dryRun;

  @Mixin CommandSpec reading = SettingFlags.of(Keys.READING);

  @Override
  int run(Invocation invocation) throws IOException, BadInputException {
    Wiring wiring = invocation.wiring();
    // A wrong queue is reported before anyone types a text.
    wiring.layout();
    Map<String, String> members = message.members();
    if (message.to.isEmpty() == (csv == null)) {
      throw new SettingsException("give either --to NUMBER or --csv FILE");
    }
    if (csv != null) {
      ImportRequest request =
          new ImportRequest(
              csv,
              new CsvTable.Layout(wiring.charset(), sheet, toColumn, dateOrder()),
              members,
              where,
              skipBadRows,
              skipRepeats,
              again,
              dryRun);
      ImportDialogue dialogue = new ImportDialogue(invocation, request, wiring.time().clock());
      return replace == null
          ? dialogue.run()
          : dialogue.replace(new CampaignService.Request(replace, yes, invocation.user()));
    }
    if (!where.isEmpty() || replace != null) {
      throw new SettingsException(
          (replace == null ? "--where chooses" : "--replace compares")
              + " rows, so it needs --csv FILE");
    }
    if (!members.containsKey("text")) {
      members.put("text", standardInput(invocation.console(), wiring.charset()));
    }
    EnqueueService service = new UseCases(wiring).enqueueing();
    MessageList list = service.read(members, message.to, dateOrder());
    list.messages().get(0).notices().forEach(invocation.console()::warn);
    list.bad().forEach(bad -> invocation.console().warn("left out: " + bad.reason()));
    if (dryRun) {
      Preview.Result preview = service.preview(list);
      new PreviewReport(invocation).show(preview, Map.of("bad", list.bad()), () -> {});
      return list.bad().isEmpty() && !preview.leavesSome() ? Exit.OK : Exit.SOME_LEFT;
    }
    service.queue(
        list.messages(),
        members,
        (queued, earlier) -> {
          if (earlier) {
            invocation
                .console()
                .warn(
                    "the same command was cut off after it had queued these, so they are not queued"
                        + " again");
          }
          invocation.show(
              list.size() == 1 ? queued.get(0) : new EnqueueService.QueuedAll(queued, list.bad()),
              () -> queued.forEach(each -> invocation.console().say(each.id())));
          invocation.console().out().flush();
        });
    return list.bad().isEmpty() ? Exit.OK : Exit.SOME_LEFT;
  }

  private TypedTime.@Nullable DateOrder dateOrder() {
    if (dateOrder != null && !dateOrder.matches("(?i)dmy|mdy")) {
      throw new SettingsException(
          "--date-order cannot be " + BadInputException.quoted(dateOrder) + ": choose dmy or mdy");
    }
    return dateOrder == null
        ? null
        : TypedTime.DateOrder.valueOf(dateOrder.toUpperCase(Locale.ROOT));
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
