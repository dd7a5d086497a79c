package org.textspool.store;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.ImportId;

/**
 * The campaigns, and for each row of their sheets the one message that may go.
 *
 * <p>Guarantee: a campaign's message is sent only while its row names it and no other message of
 * that row may have gone, and the attempt's own transaction checks and notes that. So files that a
 * replacement has not yet deleted are harmless. A message is known here by its tag: the id that it
 * was written under, which its file's name keeps after a correction by hand.
 */
public record Campaigns(Transaction tx) {
  /** Why a message that its row no longer names is removed. */
  public static final String OUTDATED =
      "its campaign's sheet no longer has it, or its row was sent";

  /** While another message of the row is in flight, it is open which of them counts. */
  private static final String MAY_GO =
      "(went IS NULL OR went = message OR EXISTS (SELECT 1 FROM message m WHERE m.id = went AND"
          + " m.state = 'sending'))";

  /**
   * @param team empty for none
   * @param keyedBy the {@code --dedup-key} as it was typed, or empty
   */
  public record Campaign(
      ImportId id, String team, String name, String keyedBy, Instant updatedAt) {}

  /**
   * A row of a sheet, by hashes that are keyed with the queue's secret.
   *
   * @param hash of the recipient and the key
   * @param key of the key alone, or 0
   * @param version of all that the message says; 0 once the row has left the sheet
   * @param message the tag of the one that may go
   */
  public record Entry(long hash, long key, long version, @Nullable String message) {}

  /** Is given each entry, with the tag of the message that may have gone, and its state or "". */
  public interface Visitor {
    void visit(Entry entry, @Nullable String went, String state);
  }

  /** Finds a campaign by its id too. */
  public Optional<Campaign> find(String team, String nameOrId) throws IOException {
    return tx.first(
        "SELECT * FROM campaign WHERE team = ? AND (name = ? OR id = ?)",
        Campaigns::read,
        team,
        nameOrId,
        nameOrId);
  }

  public List<Campaign> all() throws IOException {
    return tx.query("SELECT * FROM campaign", Campaigns::read);
  }

  public void save(Campaign campaign) throws IOException {
    tx.update(
        "INSERT INTO campaign VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
            + " SET keyed_by = excluded.keyed_by, updated_at = excluded.updated_at",
        campaign.id().name(),
        campaign.team(),
        campaign.name(),
        campaign.keyedBy(),
        campaign.updatedAt());
  }

  public void visit(ImportId id, Visitor visitor) throws IOException {
    tx.visit(
        "SELECT hash, key_hash, version, message, went, coalesce((SELECT state FROM message m WHERE"
            + " m.id = went), '') AS state FROM campaign_row WHERE campaign = ?",
        row -> {
          visitor.visit(
              new Entry(
                  row.number("hash"),
                  row.number("key_hash"),
                  row.number("version"),
                  row.textOrNull("message")),
              row.textOrNull("went"),
              row.text("state"));
          return true;
        },
        id.name());
  }

  /** The tag of the row's message, or "". */
  public String messageOf(ImportId id, long hash) throws IOException {
    return tx.first(
            "SELECT message FROM campaign_row WHERE campaign = ? AND hash = ?",
            row -> row.text("message"),
            id.name(),
            hash)
        .orElse("");
  }

  /** Leaves alone what may have gone, whatever the caller saw. */
  public void put(ImportId id, Entry entry) throws IOException {
    tx.update(
        "INSERT INTO campaign_row (campaign, hash, key_hash, version, message)"
            + " VALUES (?, ?, ?, ?, ?) ON CONFLICT (campaign, hash) DO UPDATE"
            + " SET version = excluded.version, message = excluded.message, left_at = NULL",
        id.name(),
        entry.hash(),
        entry.key(),
        entry.version(),
        entry.message());
  }

  /** For a row that has left the sheet. */
  public void withdraw(ImportId id, long hash, Instant now) throws IOException {
    String one = " WHERE campaign = ? AND hash = ?";
    if (tx.update("DELETE FROM campaign_row" + one + " AND went IS NULL", id.name(), hash) == 0) {
      tx.update(
          "UPDATE campaign_row SET version = 0, message = NULL, left_at = ?" + one,
          now,
          id.name(),
          hash);
    }
  }

  /**
   * Forgets some sent rows that left their sheets over dedup-for ago. True if there may be more.
   */
  public boolean prune(Instant now) throws IOException {
    return 0
        < tx.update(
            "DELETE FROM campaign_row WHERE (campaign, hash) IN (SELECT campaign, hash FROM"
                + " campaign_row WHERE left_at < ? LIMIT 1000)",
            now.minus(new SpentKeys(tx).dedupFor()));
  }

  /** Gives the tag of each message that may go. */
  public void visitCurrent(ImportId id, Consumer<String> tags) throws IOException {
    tx.visit(
        "SELECT message FROM campaign_row WHERE campaign = ? AND message IS NOT NULL AND " + MAY_GO,
        row -> {
          tags.accept(row.text("message"));
          return true;
        },
        id.name());
  }

  /** A file whose campaign is unknown, as after a copy to another queue, is a plain message. */
  public boolean isOutdated(String tag) throws IOException {
    return !tx.exists("SELECT 1 FROM campaign_row WHERE message = ? AND " + MAY_GO, tag)
        && tx.exists("SELECT 1 FROM campaign WHERE id = ?", ImportId.nameIn(tag));
  }

  /** For a message that is not outdated: whether the one that it replaces is in flight. */
  public boolean mustLetLand(String tag) throws IOException {
    return tx.exists("SELECT 1 FROM campaign_row WHERE message = ? AND went <> message", tag);
  }

  /** From now on the message may have gone. */
  public void spend(String tag) throws IOException {
    tx.update("UPDATE campaign_row SET went = message WHERE message = ? AND went IS NULL", tag);
  }

  /** None of its requests can have arrived. */
  public void refund(String tag) throws IOException {
    tx.update("UPDATE campaign_row SET went = NULL WHERE went = ?", tag);
  }

  private static Campaign read(Row row) throws SQLException {
    return new Campaign(
        new ImportId(row.text("id")),
        row.text("team"),
        row.text("name"),
        row.text("keyed_by"),
        row.time("updated_at"));
  }
}
