package org.textspool.app;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.group.Membership;
import org.textspool.message.FileName;
import org.textspool.search.CampaignDiff;
import org.textspool.search.CampaignQueries;
import org.textspool.search.CampaignSheet;
import org.textspool.search.CsvListener;
import org.textspool.spool.ImportId;
import org.textspool.spool.Place;
import org.textspool.store.Campaigns;
import org.textspool.store.Database;
import org.textspool.store.Lease;
import org.textspool.util.BadInputException;

/**
 * Makes what is unsent of a campaign equal to a sheet.
 *
 * <p>Guarantee: a row changes in the write that commits its new file, so wherever this is cut off,
 * each row has its old message or its new one. {@link Campaigns} keeps the other from going.
 */
final class CampaignWriter {
  private static final int AT_A_TIME = 1000;

  /** Two at once would only do each other's work in vain, so it need not outlast every step. */
  private static final Duration TURN = Duration.ofMinutes(2);

  private final CampaignQueries queries;
  private final MessageActions actions;
  private final RequestEnqueuer files;
  private final Database database;
  private final Map<String, byte[]> messages = new LinkedHashMap<>();
  private final List<Campaigns.Entry> entries = new ArrayList<>();

  CampaignWriter(MessageActions actions, CampaignQueries queries, RequestEnqueuer files) {
    this.queries = queries;
    this.actions = actions;
    this.files = files;
    this.database = actions.store().database();
  }

  CampaignDiff replace(
      Campaigns.Campaign campaign,
      CampaignSheet sheet,
      CampaignService.Request how,
      CsvListener told)
      throws IOException, BadInputException {
    Lease turn = new Lease(database, "campaign\n" + campaign.team() + "\n" + campaign.name(), TURN);
    try (Closeable release = turn::release) {
      keep(turn);
      files.recover();
      actions.recover();
      CampaignDiff diff = queries.diff(campaign.id(), sheet);
      if (sheet.hasChanged()) {
        throw new BadInputException(
            "the file changed while it was read: try again when it is whole");
      }
      Optional<String> doubt = how.yes() ? Optional.empty() : queries.doubt(campaign, diff);
      if (doubt.isPresent()) {
        throw new RefusedException(
            RefusedException.Rule.DOUBTFUL_SHEET, "nothing was changed, because " + doubt.get());
      }
      withdraw(campaign, diff.lost());
      sheet.read(
          row -> {
            take(campaign.id(), row, diff.takeStep(row.number()));
            told.progress(CsvListener.Stage.QUEUED, row.number() + 1L);
            keep(turn);
          });
      commit(campaign.id());

      // This also deletes what an earlier replacement left when it was cut off.
      for (Map.Entry<Place, List<FileName>> folder : queries.outdated(campaign.id()).entrySet()) {
        try (Membership member = actions.join()) {
          new CampaignSweep(actions, member, folder.getKey(), how.user()).drop(folder.getValue());
        }
      }
      return diff;
    }
  }

  /** The synced write at the end covers those before it. */
  private void withdraw(Campaigns.Campaign campaign, long[] hashes) throws IOException {
    for (int from = 0; from < hashes.length; from += AT_A_TIME) {
      long[] some = Arrays.copyOfRange(hashes, from, Math.min(hashes.length, from + AT_A_TIME));
      database.change(
          Database.Durability.LAZY,
          tx -> {
            for (long hash : some) {
              new Campaigns(tx).withdraw(campaign.id(), hash, campaign.updatedAt());
            }
          });
    }
    database.change(Database.Durability.SYNCED, tx -> new Campaigns(tx).save(campaign));
  }

  private void take(ImportId id, CampaignSheet.Row row, CampaignDiff.@Nullable Step step)
      throws IOException {
    if (step == null) {
      return;
    }
    String tag = step.queued() ? id.campaignTag(row.number() / AT_A_TIME) : null;
    if (tag != null) {
      messages.put(tag, row.content());
    }
    entries.add(new Campaigns.Entry(step.hash(), step.key(), step.version(), tag));
    if (entries.size() == AT_A_TIME) {
      commit(id);
    }
  }

  private void commit(ImportId id) throws IOException {
    if (entries.isEmpty()) {
      return;
    }
    files.enqueue(
        messages,
        tx -> {
          for (Campaigns.Entry entry : entries) {
            new Campaigns(tx).put(id, entry);
          }
        });
    messages.clear();
    entries.clear();
  }

  private static void keep(Lease turn) throws IOException {
    if (!turn.hold()) {
      throw new IOException("the same campaign is being replaced now: wait for that");
    }
  }
}
