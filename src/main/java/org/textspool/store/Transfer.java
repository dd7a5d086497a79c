package org.textspool.store;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.LockOwner;
import org.textspool.util.Processes;

/**
 * Takes a queue's tables from one database to another. After a move both serve nothing else.
 *
 * <p>The source is locked for writing throughout, and its tables are dropped before the lock goes.
 * So a process that still has it open fails, and cannot write what nobody would read.
 */
public record Transfer(Store source, Store target) {
  private static final int ROWS_AT_ONCE = 200;

  /** Replaces whatever the target has. {@code toTarget} then makes it the database that counts. */
  public void run(String queue, IORunnable toTarget) throws IOException {
    source.changeLast(
        from -> {
          refuseWhileSending(from);
          target.changeLast(
              to -> {
                target.dropTables(to);
                copyAll(queue, from, to);
                continueNumbering(to, queue);
              });
          toTarget.run();
          source.dropTables(from);
        });
  }

  /** Copies one moment of the source into an empty target, and returns the queue's id. */
  public String backUp(Instant now) throws IOException {
    return inOneMoment(
        (from, to) -> {
          // A queue that has never been used has only a stand-in, with no id of its own.
          String queue =
              from.first("SELECT id FROM queue", row -> row.text("id"))
                  .filter(id -> id.matches(FileName.ID))
                  .orElse(UUID.randomUUID().toString());
          copyAll(queue, from, to);
          new Restores(to).save(new Restores.Origin("", "", now));
          return queue;
        });
  }

  /** For a look: copies the messages, with the events of the untried ones, and locks nothing. */
  public void copyMessages(List<String> otherTables) throws IOException {
    inOneMoment(
        (from, to) -> {
          for (String table : otherTables) {
            to.update("DELETE FROM " + table);
            copy(table, "", from, to);
          }
          copy("message", "", from, to);
          copy(
              "event",
              " WHERE message IN (SELECT id FROM message WHERE requests = 0 AND"
                  + " state = 'waiting')",
              from,
              to);
          return true;
        });
  }

  private interface Copying<T> {
    T between(Transaction from, Transaction to) throws IOException;
  }

  private <T> T inOneMoment(Copying<T> copying) throws IOException {
    return source
        .database()
        .read(
            from ->
                target.database().write(Database.Durability.LAZY, to -> copying.between(from, to)));
  }

  private void refuseWhileSending(Transaction tx) throws IOException {
    for (Nodes.Node node : new Nodes(tx).all()) {
      LockOwner owner = node.owner();
      if (source.isShared()
          && !node.evicted()
          && node.overdue().compareTo(source.lease()) < 0
          && !Processes.hasEnded(owner.host(), owner.pid())) {
        throw new IOException(
            "the queue is in use by "
                + owner.describe()
                + "; wait for it, or end it with 'textspool stop'");
      }
    }
  }

  private static void copyAll(String queue, Transaction from, Transaction to) throws IOException {
    Migrations.create(to, queue);
    to.update("DELETE FROM queue");
    for (String table : Migrations.tables()) {
      copy(table, "", from, to);
    }
    to.update("UPDATE queue SET id = ?, database_id = NULL", queue);
  }

  private static void copy(String table, String where, Transaction from, Transaction to)
      throws IOException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    from.visit(
        "SELECT * FROM " + table + where,
        row -> {
          rows.add(row.values());
          if (rows.size() == ROWS_AT_ONCE) {
            insert(table, rows, to);
            rows.clear();
          }
          return true;
        });
    if (!rows.isEmpty()) {
      insert(table, rows, to);
    }
  }

  private static void insert(String table, List<List<@Nullable Object>> rows, Transaction to)
      throws IOException {
    String row = "(?" + ",?".repeat(rows.get(0).size() - 1) + ")";
    to.update(
        "INSERT INTO " + table + " VALUES " + row + ("," + row).repeat(rows.size() - 1),
        rows.stream().flatMap(List::stream).toArray());
  }

  /** PostgreSQL's counters take no notice of rows that came with their numbers. */
  private void continueNumbering(Transaction tx, String queue) throws IOException {
    if (target.isShared()) {
      for (String statement :
          tx.query(
              "SELECT format('SELECT setval(pg_get_serial_sequence(%L, %L), max(%2$I)) FROM %1$I',"
                  + " table_name, column_name) AS statement FROM information_schema.columns WHERE"
                  + " is_identity = 'YES' AND table_schema = current_schema() AND"
                  + " starts_with(table_name, ?)",
              row -> row.text("statement"), Store.prefixOf(queue))) {
        tx.execute(statement);
      }
    }
  }
}
