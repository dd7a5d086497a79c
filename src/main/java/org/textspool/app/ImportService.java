package org.textspool.app;

import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbTransient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.textspool.format.FormatSettings;
import org.textspool.format.MessageReader;
import org.textspool.search.CampaignSheet;
import org.textspool.search.CsvCheck;
import org.textspool.search.CsvFile;
import org.textspool.search.CsvImport;
import org.textspool.search.CsvListener;
import org.textspool.search.Preview;
import org.textspool.search.WaitingKeys;
import org.textspool.settings.SettingsException;
import org.textspool.spool.Enqueuer;
import org.textspool.spool.ImportId;
import org.textspool.spool.Imports;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;

/**
 * Queues a CSV file.
 *
 * @param cutOffDrop learns from the database which rows an unfinished {@code drop --import} took
 *     back
 */
public record ImportService(
    Path queue,
    FormatSettings formats,
    IntakeCheck intake,
    Clock clock,
    IOConsumer<ImportId> cutOffDrop,
    CampaignService campaigns) {

  /**
   * @param id what {@code drop --import} takes; null if nothing was queued
   * @param queued fewer than the messages if this finished an earlier try
   * @param leftOutRows those that do not meet the conditions
   * @param earlierRows those not queued again, because they were not taken back
   * @param alreadyWaiting those with the key of a message that waits, which they do not change
   * @param refused nothing was queued, because of bad rows
   * @param preview set for a dry run
   */
  public record Imported(
      @JsonbProperty("import") @Nullable String id,
      long queued,
      long messages,
      long segments,
      long badRows,
      long repeatedRows,
      long leftOutRows,
      long earlierRows,
      long alreadyWaiting,
      List<CsvCheck.Problem> problems,
      List<String> warnings,
      @JsonbTransient boolean refused,
      @JsonbTransient Preview.@Nullable Result preview)
      implements Result {}

  /** What came of an import or a replacement. */
  public interface Result {
    /** Whether bad rows kept everything out. */
    boolean refused();

    List<CsvCheck.Problem> problems();
  }

  /** Reads the whole file first, so that a bad row keeps every row out unless told otherwise. */
  public Imported importCsv(ImportRequest request, CsvListener listener)
      throws IOException, BadInputException {
    Imports imports = new Imports(queue);
    CsvFile csv = sheetOf(request, null);
    try {
      CsvCheck check = CsvCheck.of(csv, listener);
      catchUpWithDrop(imports, check.identity());
      boolean refused = check.badRows() > 0 && !request.skipBadRows();
      CsvImport work =
          new CsvImport(
              imports, csv, check, request.again(), new Times(formats.zone().orElse(null)));
      CsvImport.Result result = new CsvImport.Result(null, 0, check.messages(), check.segments());
      Preview.Result shown = null;
      long twins =
          refused || !csv.hasKeys() || imports.isUnfinished(check.identity())
              ? 0
              : WaitingKeys.twinsOf(work::preview, queue, formats.reader());
      if (request.dryRun()) {
        Preview preview = intake.preview();
        work.preview(preview::add);
        shown = preview.result(intake.forecast(work::preview, csv.hasKeys()));
        result = new CsvImport.Result(null, 0, shown.messages(), shown.segments());
      } else if (!refused && check.messages() > 0) {
        result = work.run(new Enqueuer(queue, clock), listener);
      }
      return new Imported(
          result.id() == null ? null : result.id().name(),
          Math.max(0, result.queued() - twins),
          result.messages(),
          result.segments(),
          check.badRows(),
          check.repeatedRows(),
          check.leftOutRows(),
          check.messages() - result.messages(),
          twins,
          check.problems(),
          check.warnings(),
          refused,
          shown);
    } catch (BadInputException e) {
      throw e.at(request.file().toString());
    }
  }

  /** As {@link #importCsv}, for a campaign. */
  public CampaignService.Replaced replace(
      ImportRequest request, CampaignService.Request how, CsvListener listener)
      throws IOException, BadInputException {
    try (CampaignSheet sheet =
        new CampaignSheet(request.file(), formats.zone().map(ZoneId::getId).orElse(""), queue)) {
      CsvCheck check;
      try {
        check = CsvCheck.of(sheetOf(request, sheet), listener);
      } catch (BadInputException e) {
        throw e.at(request.file().toString());
      }
      return campaigns.replace(sheet, check, request, how, listener);
    }
  }

  private CsvFile sheetOf(ImportRequest request, @Nullable CampaignSheet campaign) {
    MessageReader reader = formats.reader().typedAt(clock.instant(), request.layout().dateOrder());
    return new CsvFile(
        request.file(),
        request.layout(),
        reader,
        request.options(),
        request.where(),
        request.skipRepeats(),
        campaign,
        intake::refusal);
  }

  private void catchUpWithDrop(Imports imports, String identity) throws IOException {
    ImportId id = imports.idOf(identity).filter(imports::isBeingTakenBack).orElse(null);
    if (id != null) {
      try {
        cutOffDrop.accept(id);
      } catch (IOException | SettingsException e) {
        throw new IOException(
            "taking this import back was cut off: first run 'drop --import "
                + id.name()
                + "' again",
            e);
      }
    }
  }
}
