package org.textspool.app;

import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbTransient;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.textspool.search.CampaignDiff;
import org.textspool.search.CampaignQueries;
import org.textspool.search.CampaignSheet;
import org.textspool.search.CsvCheck;
import org.textspool.search.CsvListener;
import org.textspool.spool.ImportId;
import org.textspool.store.Campaigns;
import org.textspool.util.BadInputException;

/**
 * Replaces a campaign with a sheet, or tells what that would change. Its parts are asked for only
 * then, since a plain import does without the database.
 */
public record CampaignService(
    IOSupplier<CampaignQueries> queries, IOSupplier<CampaignWriter> writer) {
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._: -]{0,99}");

  /**
   * @param yes go on although the sheet looks broken
   * @param user who the history says dropped the messages
   */
  public record Request(String name, boolean yes, String user) {}

  /**
   * The counts are of rows.
   *
   * @param id null if the campaign does not exist yet
   * @param needsYes for a dry run, why the replacement would be refused
   * @param refused nothing was changed, because of bad rows
   */
  public record Replaced(
      @JsonbProperty("import") @Nullable String id,
      String name,
      boolean dryRun,
      long added,
      long changed,
      long withdrawn,
      long unchanged,
      long alreadySent,
      List<CampaignDiff.Difference> differences,
      @Nullable String needsYes,
      long badRows,
      List<CsvCheck.Problem> problems,
      List<String> warnings,
      @JsonbTransient boolean refused)
      implements ImportService.Result {}

  Replaced replace(
      CampaignSheet sheet, CsvCheck check, ImportRequest options, Request how, CsvListener listener)
      throws IOException, BadInputException {
    if (options.again()) {
      throw new BadInputException(
          "a campaign sends no row again: leave 'again' out, or give the campaign a new name");
    }

    boolean refused = check.badRows() > 0 && !options.skipBadRows();
    CampaignWriter writing = refused || options.dryRun() ? null : writer.get();
    CampaignQueries stored = queries.get();
    Campaigns.Campaign campaign = campaignOf(how.name().strip(), options.options(), stored);
    CampaignDiff diff =
        writing == null
            ? stored.diff(campaign.id(), sheet)
            : writing.replace(campaign, sheet, how, listener);
    CampaignDiff.Counts rows =
        refused && !options.dryRun() ? new CampaignDiff.Counts(0, 0, 0, 0, 0) : diff.counts();
    return new Replaced(
        stored.find(campaign.name()).map(found -> found.id().name()).orElse(null),
        campaign.name(),
        options.dryRun(),
        rows.added(),
        rows.changed(),
        rows.withdrawn(),
        rows.unchanged(),
        rows.alreadySent(),
        refused && !options.dryRun() ? List.of() : diff.differences(),
        options.dryRun() && !how.yes() ? stored.doubt(campaign, diff).orElse(null) : null,
        check.badRows(),
        check.problems(),
        check.warnings(),
        refused);
  }

  /** The campaign as the replacement would leave it. */
  private static Campaigns.Campaign campaignOf(
      String name, Map<String, String> members, CampaignQueries stored)
      throws IOException, BadInputException {
    if (!NAME.matcher(name).matches() || ImportId.parse(name).isPresent()) {
      throw new BadInputException(
          "a campaign's name has up to 100 letters, digits, spaces and . _ : -, begins with a"
              + " letter or a digit, and does not look like an import's id");
    }

    return new Campaigns.Campaign(
        stored.find(name).map(Campaigns.Campaign::id).orElseGet(ImportId::random),
        stored.search().team(),
        name,
        members.getOrDefault("dedup-key", ""),
        stored.search().clock().instant());
  }
}
