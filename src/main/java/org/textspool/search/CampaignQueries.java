package org.textspool.search;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import jakarta.json.bind.annotation.JsonbProperty;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.spool.Claims;
import org.textspool.spool.ImportId;
import org.textspool.spool.Imports;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.store.Campaigns;
import org.textspool.store.Database;
import org.textspool.store.TeamView;
import org.textspool.store.Transaction;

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

  /** Among those of the team, or else among those of none. */
  public Optional<Campaigns.Campaign> find(String nameOrId) throws IOException {
    return database().read(tx -> new Campaigns(tx).find(search.team(), nameOrId));
  }

  /** Changes nothing. It goes by the names of the files, which spares reading them. */
  public CampaignDiff diff(ImportId id, CampaignSheet sheet) throws IOException {
    LongObjectHashMap<Place> unsent = new LongObjectHashMap<>();
    // Twice, since a listing can miss a file that a sender is moving.
    for (int round = 0; round < 2; round++) {
      visitFiles((place, name) -> unsent.put(id.tagHashIn(name), place));
      Claims.all(search.files().layout()).values().stream()
          .flatMap(List::stream)
          .forEach(claim -> unsent.put(id.tagHashIn(claim.name()), Place.QUEUE));
    }
    unsent.remove(0);
    return database().read(tx -> new CampaignDiff(tx, id, search.files()).of(sheet, unsent));
  }

  /** The files that no longer may go, in the order of their names. */
  public Map<Place, List<FileName>> outdated(ImportId id) throws IOException {
    LongHashSet current = LongHashSet.from(0);
    database()
        .read(
            tx -> {
              new Campaigns(tx).visitCurrent(id, tag -> current.add(ImportId.hashOf(tag)));
              return current;
            });
    Map<Place, List<FileName>> outdated = new EnumMap<>(Place.class);
    visitFiles(
        (place, name) -> {
          if (!current.contains(id.tagHashIn(name)) && name.campaignTag("") != null) {
            outdated.computeIfAbsent(place, key -> new ArrayList<>()).add(name);
          }
        });
    outdated.values().forEach(Collections::sort);
    return outdated;
  }

  /** Why a person should look first, in words that "add --yes" can follow. */
  public Optional<String> doubt(Campaigns.Campaign campaign, CampaignDiff diff) throws IOException {
    return find(campaign.name())
        .filter(before -> diff.anySent() && !before.keyedBy().equals(campaign.keyedBy()))
        .map(before -> "dedup-key is not the one of last time; to take all rows for new ones")
        .or(diff::doubt);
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

  private void visitFiles(BiConsumer<Place, FileName> visitor) throws IOException {
    for (Place place : Place.values()) {
      try (Stream<FileName> names = new QueueFolder(place.in(search.files().layout())).names()) {
        names.forEach(name -> visitor.accept(place, name));
      }
    }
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
