package org.textspool.store;

import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * A database as one team sees it. Every query is narrowed here, so none can forget the team: of a
 * table whose rows have a team it finds that team's, and any other table is empty unless it is
 * named as shared. It only reads.
 */
public final class TeamView implements Database {
  private static final Set<String> BY_TEAM =
      Set.of("message", "event", "reply", "erased_reply", "delivery", "counter", "hook");

  /** The last two are only ever asked about a hook or a campaign that the team can see. */
  private static final Set<String> SHARED = Set.of("queue", "outbox", "campaign_row");

  private static final Pattern TABLE =
      Pattern.compile("\\b((?:FROM|JOIN)\\s+)(" + String.join("|", Migrations.tables()) + ")\\b");

  private final Database whole;
  private final String team;

  private TeamView(Database whole, String team) {
    // The name goes into the text of each query.
    if (!team.matches("[a-z0-9-]+")) {
      throw new IllegalArgumentException("no team has such a name");
    }
    this.whole = whole;
    this.team = team;
  }

  /** Without a team, it is the database itself. */
  public static Database of(Database whole, String team) {
    return team.isEmpty() ? whole : new TeamView(whole, team);
  }

  @Override
  public <T> T read(Work<T> work) throws IOException {
    return whole.read(tx -> tx.rewriting(this::narrowed, work));
  }

  @Override
  public <T> T write(Durability durability, Work<T> work) {
    throw new UnsupportedOperationException("a team's view only reads");
  }

  @Override
  public <T> Pending<T> writeSoon(Work<T> work) {
    return () -> write(Durability.SYNCED, work);
  }

  @Override
  public Database waiting(Supplier<Duration> patience, Consumer<String> announce) {
    return new TeamView(whole.waiting(patience, announce), team);
  }

  /** Both databases fold these into the query, so that it keeps its indexes. */
  private String narrowed(String sql) {
    Set<String> views = new TreeSet<>();
    String query =
        TABLE
            .matcher(sql)
            .replaceAll(
                found -> {
                  views.add(viewOf(found.group(2)));
                  return "$1own_$2";
                });
    return views.isEmpty()
        ? sql
        : "WITH "
            + String.join(", ", views)
            + (query.startsWith("WITH ") ? ", " + query.substring("WITH ".length()) : " " + query);
  }

  private String viewOf(String table) {
    String others = SHARED.contains(table) ? "1 = 1" : "1 = 0";
    return "own_%s AS NOT MATERIALIZED (SELECT * FROM %s WHERE %s)"
        .formatted(table, table, BY_TEAM.contains(table) ? "team = '" + team + "'" : others);
  }
}
