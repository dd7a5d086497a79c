package org.textspool.search;

import com.carrotsearch.hppc.LongHashSet;
import jakarta.json.bind.annotation.JsonbProperty;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.spool.ImportId;
import org.textspool.spool.Imports;
import org.textspool.spool.Place;
import org.textspool.store.Campaigns;
import org.textspool.store.Database;
import org.textspool.store.TeamView;
import org.textspool.store.Transaction;
import org.textspool.util.Sha256;

/** Questions about campaigns and imports. */
public record CampaignQueries(Search search) {
  /**
   * An import, or with a name a campaign.
   *
   * @param updatedAt when it was last queued, replaced or taken back
   * @param states how many of its messages are in each state, and how many were sent
   */
  public record Summary(
      @JsonbProperty("import") String id,
      @Nullable String name,
      @Nullable String team,
      Instant updatedAt,
      Map<String, Long> states) {}

  /** The latest first. */
  public record Listed(List<Summary> imports) {}

  /** Is given each unsent message of a campaign. */
  interface Messages {
    void visit(String id, String tag, String state);
  }

  /** Among those of the team, or else among those of none. */
  public Optional<Campaigns.Campaign> find(String nameOrId) throws IOException {
    return database().read(tx -> new Campaigns(tx).find(search.team(), nameOrId));
  }

  /** Checks every file first. A dry run does that on a scratch copy. */
  public CampaignDiff diff(ImportId id, CampaignSheet sheet, boolean dryRun) throws IOException {
    if (dryRun) {
      return search.refresher().rehearse(tx -> CampaignDiff.of(tx, id, sheet));
    }
    search.refresher().refresh(database(), EnumSet.allOf(Place.class), Set.of());
    return database().read(tx -> CampaignDiff.of(tx, id, sheet));
  }

  /** Why a person should look first, in words that "add --yes" can follow. */
  public Optional<String> doubt(Campaigns.Campaign campaign, CampaignDiff diff) throws IOException {
    return find(campaign.name())
        .filter(before -> diff.anySent() && !before.keyedBy().equals(campaign.keyedBy()))
        .map(before -> "dedup-key is not the one of last time; to take all rows for new ones")
        .or(diff::doubt);
  }

  /** The ids of the messages at rest that no longer may go. */
  public List<String> outdated(ImportId id) throws IOException {
    return database()
        .read(
            tx -> {
              LongHashSet current = new LongHashSet();
              new Campaigns(tx).visitCurrent(id, tag -> current.add(Sha256.firstLong(tag)));
              List<String> ids = new ArrayList<>();
              visitMessages(
                  tx,
                  id,
                  (own, tag, state) -> {
                    if (!state.equals("sending") && !current.contains(Sha256.firstLong(tag))) {
                      ids.add(own);
                    }
                  });
              return ids;
            });
  }

  /** Leaves out those that have gone. */
  public List<StoredMessage> load(List<String> ids) throws IOException {
    Instant now = search.clock().instant();
    return database().read(tx -> new MessageQueries(tx, search.files(), now).load(ids));
  }

  /** A plain import is a team's for as long as the team has a message of it, unsent or sent. */
  public Listed list() throws IOException {
    String team = search.team();
    Map<String, Summary> all = new HashMap<>();
    new Imports(search.files().layout().root())
        .all()
        .forEach((id, at) -> all.put(id.name(), new Summary(id.name(), null, null, at, none())));
    for (Campaigns.Campaign each : database().read(tx -> new Campaigns(tx).all())) {
      if (team.isEmpty() || team.equals(each.team())) {
        String id = each.id().name();
        String owner = each.team().isEmpty() ? null : each.team();
        all.put(id, new Summary(id, each.name(), owner, each.updatedAt(), none()));
      }
    }
    search
        .refresher()
        .look(Set.of(), database -> TeamView.of(database, team).read(tx -> countUnsent(tx, all)));
    TeamView.of(database(), team).read(tx -> countSent(tx, all));
    all.values()
        .removeIf(each -> !team.isEmpty() && each.name() == null && each.states().equals(none()));
    return new Listed(
        all.values().stream().sorted(Comparator.comparing(Summary::updatedAt).reversed()).toList());
  }

  /** Whether a plain import is one that the team may know of. */
  public boolean isOwn(ImportId id) throws IOException {
    return search.team().isEmpty()
        || list().imports().stream().anyMatch(each -> each.id().equals(id.name()));
  }

  static void visitMessages(Transaction tx, ImportId id, Messages visitor) throws IOException {
    tx.visit(
        "SELECT id, file, state FROM message WHERE (id LIKE ? OR file LIKE ?)"
            + " AND state IN ('waiting', 'sending', 'failed', 'held')",
        row -> {
          String tag = new FileName(row.text("file")).campaignTag(row.text("id"));
          if (tag != null) {
            visitor.visit(row.text("id"), tag, row.text("state"));
          }
          return true;
        },
        "%-" + id.name(),
        "%-" + id.name() + ".json");
  }

  private Map<String, Summary> countUnsent(Transaction tx, Map<String, Summary> all)
      throws IOException {
    tx.visit(
        "SELECT id, file, standing"
            + MessageQueries.FROM
            + " WHERE state IN ('waiting', 'sending', 'failed', 'held')",
        row -> {
          String written = new FileName(row.text("file")).embeddedId().orElse(row.text("id"));
          count(all.get(ImportId.nameIn(written)), row.text("standing"), 1);
          return true;
        },
        search.clock().instant());
    return all;
  }

  /** A campaign knows what it has sent, while for an import only the history does. */
  private static Map<String, Summary> countSent(Transaction tx, Map<String, Summary> all)
      throws IOException {
    tx.visit(
        "SELECT campaign AS id, count(*) AS total FROM campaign_row WHERE went IS NOT NULL AND NOT"
            + " EXISTS (SELECT 1 FROM message m WHERE m.id = went AND m.state IN ('waiting',"
            + " 'sending', 'failed', 'held')) GROUP BY campaign UNION ALL SELECT message, 1 FROM"
            + " event WHERE kind = 'sent' AND substr(message, 15, 1) = '4'",
        row -> {
          count(all.get(ImportId.nameIn(row.text("id"))), "sent", row.number("total"));
          return true;
        });
    return all;
  }

  private static void count(@Nullable Summary summary, String state, long messages) {
    if (summary != null) {
      summary.states().merge(state, messages, Long::sum);
    }
  }

  private static Map<String, Long> none() {
    Map<String, Long> states = new LinkedHashMap<>();
    MessageState.all().forEach(state -> states.put(state.label(), 0L));
    states.put("sent", 0L);
    return states;
  }

  private Database database() {
    return search.refresher().store().database();
  }
}
