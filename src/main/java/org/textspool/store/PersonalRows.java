package org.textspool.store;

import static java.util.Objects.requireNonNull;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.textspool.format.Mentions;
import org.textspool.message.AnswerIds;
import org.textspool.message.OptOut;
import org.textspool.util.JsonText;

/**
 * What the database has about one person. Finding goes through whole tables, and is for reads.
 * Every change goes by a key, so that its write is short.
 */
public record PersonalRows(Transaction tx, Mentions person) {
  /** The tables whose rows go with a message, by their column {@code message}. */
  private static final List<String> OF_A_MESSAGE = List.of("receipt", "dlr_request");

  /** These name a file, a login or a phone, so a row that is left needs them as they are. */
  private static final Pattern EXACT =
      Pattern.compile(
          "(queue|account|node)\\..*|message\\.(name|file)|opt_out.number|.*\\.recipient|reply(_part)?.sender");

  /** A value that mentions the number, in the rows whose first column has that key. */
  public record Quote(String table, String keyColumn, Object key, String column, String text) {}

  /** An event that a hook has yet to take. */
  public record Owed(long seq, String hook, JsonObject event) {}

  /** Those that have or had a file, and those of files that make no message. */
  public List<MessageRow> messagesAndMalformed() throws IOException {
    return tx.query(
        "SELECT * FROM message WHERE recipient IS NULL OR recipient IN (?, ?)",
        MessageColumns::read,
        addresses());
  }

  /** The ids of the messages of the past. */
  public List<String> ids() throws IOException {
    List<String> ids = new ArrayList<>();
    for (String table : List.of("event", "delivery", "sent_to")) {
      ids.addAll(
          tx.query(
              "SELECT message FROM " + table + " WHERE recipient IN (?, ?)",
              row -> row.text("message"),
              addresses()));
    }
    return ids;
  }

  /** The number as gateways have given it, whose country was not always certain. */
  public Set<String> senders() throws IOException {
    Set<String> senders = new TreeSet<>();
    for (String table : List.of("reply", "reply_part")) {
      senders.addAll(tx.query("SELECT DISTINCT sender FROM " + table, row -> row.text("sender")));
    }
    senders.removeIf(sender -> !person.is(sender));
    return senders;
  }

  /** Those to or from the person, and those about these messages. */
  public List<Owed> hookEvents(Set<String> ids) throws IOException {
    List<Owed> owed = new ArrayList<>();
    tx.visit(
        "SELECT seq, hook, subject, data FROM outbox ORDER BY seq",
        row -> {
          boolean known = ids.contains(row.text("subject"));
          if (known || person.isIn(row.text("data"))) {
            JsonObject event = JsonText.parse(row.text("data")).orElseThrow();
            String party = JsonText.text(event, event.containsKey("receivedAt") ? "from" : "to");
            if (party == null ? known : person.is(party)) {
              owed.add(new Owed(row.number("seq"), row.text("hook"), event));
            }
          }
          return true;
        });
    return owed;
  }

  /** The rows that no other view shows, by their tables and as they are stored. */
  public Map<String, List<Map<String, Object>>> records(Set<String> ids) throws IOException {
    Map<String, List<Map<String, Object>>> records = new TreeMap<>();
    for (String table : List.of("receipt", "dlr_request", "delivery", "alert", "sent_to")) {
      records.put(table, new ArrayList<>());
      tx.visit(
          "SELECT * FROM " + table,
          row ->
              !ids.contains(row.text("message"))
                  || requireNonNull(records.get(table)).add(row.named()));
    }
    records.put("owed_file", owedFiles());
    for (String sender : senders()) {
      for (String table : List.of("reply", "reply_part")) {
        String unseen = table.equals("reply") ? " AND kept_since IS NULL" : "";
        records
            .computeIfAbsent(table, name -> new ArrayList<>())
            .addAll(
                tx.query(
                    "SELECT * FROM " + table + " WHERE sender = ?" + unseen, Row::named, sender));
      }
    }
    return records;
  }

  /** Looks through every text of every table, so that none that is added later is forgotten. */
  public List<Quote> quotes() throws IOException {
    String key = person.spellings().get(0);
    String like =
        "%" + String.join("%", key.substring(Math.max(1, key.length() - 7)).split("")) + "%";
    List<Quote> quotes = new ArrayList<>();
    for (String table : Migrations.tables()) {
      Map<String, String> types = Migrations.columnsOf(table);
      String first = types.keySet().iterator().next();
      List<String> texts =
          types.keySet().stream()
              .filter(
                  name ->
                      "TEXT".equals(types.get(name))
                          && !EXACT.matcher(table + "." + name).matches())
              .toList();
      tx.visit(
          "SELECT * FROM "
              + table
              + " WHERE 1 = 0"
              + texts.stream().map(" OR %s LIKE ?"::formatted).collect(Collectors.joining()),
          row -> {
            for (String column : texts) {
              if (person.isIn(row.text(column))) {
                quotes.add(
                    new Quote(
                        table, first, requireNonNull(row.value(first)), column, row.text(column)));
              }
            }
            return true;
          },
          Collections.nCopies(texts.size(), like).toArray());
    }
    return quotes;
  }

  public void hide(Quote quote) throws IOException {
    tx.update(
        "UPDATE %s SET %s = ? WHERE %s = ? AND %2$s = ?"
            .formatted(quote.table(), quote.column(), quote.keyColumn()),
        person.hideIn(quote.text()),
        quote.key(),
        quote.text());
  }

  public void delete(Owed owed) throws IOException {
    tx.update(
        "DELETE FROM outbox WHERE seq = ? AND hook = ? AND time = ?",
        owed.seq(),
        owed.hook(),
        Instant.parse(owed.event().getString("time")));
  }

  /** Leaves of a message's past only what reports count. */
  public void forgetMessage(String id, String standIn) throws IOException {
    Object[] addresses = addresses();
    for (long seq :
        tx.query(
            "SELECT seq FROM event WHERE message = ? AND (recipient IS NULL OR recipient IN (?,"
                + " ?))",
            row -> row.number("seq"),
            id,
            addresses[0],
            addresses[1])) {
      new PastRows(tx).anonymise(seq, standIn);
    }
    tx.update("UPDATE delivery SET " + PastRows.CLOSED + " WHERE message = ?", id);
    tx.update("DELETE FROM sent_to WHERE recipient IN (?, ?)", addresses);
    for (String table : OF_A_MESSAGE) {
      tx.update("DELETE FROM " + table + " WHERE message = ?", id);
    }
  }

  /**
   * Answers how many replies there were. A possible STOP that nobody can now judge counts as one.
   */
  public int forgetRepliesOf(String sender, String standIn, Instant now) throws IOException {
    if (tx.exists("SELECT 1 FROM reply WHERE sender = ? AND undecided = 1", sender)) {
      new OptOuts(tx, now).add(new OptOut(person.spellings().get(0), now, OptOut.STOP, "", ""));
    }
    // Their ids stay, or a gateway that repeats its call would bring the text back.
    tx.update(
        "UPDATE reply_part SET name = NULL, sender = NULL, recipient = NULL, text = NULL WHERE"
            + " sender = ?",
        sender);
    return new ReplyTable(tx).erase("sender = ?", sender, standIn);
  }

  /** Also tells each sender, whose report may be about to name the person. */
  public void forgetPhone(String standIn) throws IOException {
    String key = person.spellings().get(0);
    new OptOutTable(tx).conceal(key, standIn);
    for (Map<String, Object> file : owedFiles()) {
      tx.update("DELETE FROM owed_file WHERE id = ?", file.get("id"));
    }
    tx.update("DELETE FROM alert WHERE phone = ?", tx.secret().number(key));
    new Nodes(tx).noteErased(key);
  }

  /** The person's replies, and the answers to them, whose files have no draft yet. */
  private List<Map<String, Object>> owedFiles() throws IOException {
    List<Map<String, Object>> files = new ArrayList<>();
    tx.visit(
        "SELECT * FROM owed_file WHERE content IS NOT NULL",
        row -> {
          JsonObject file = JsonText.parse(row.text("content")).orElseThrow();
          String party = file.getString(AnswerIds.isAnswer(row.text("id")) ? "to" : "from");
          return !person.is(party) || files.add(row.named());
        });
    return files;
  }

  /** A phone has one spelling or two. */
  private Object[] addresses() {
    List<String> all = person.spellings();
    return new Object[] {all.get(0), all.get(all.size() - 1)};
  }
}
