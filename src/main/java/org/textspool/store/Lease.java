package org.textspool.store;

import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import org.textspool.util.Processes;

/**
 * The right to a job that one process does at a time, such as serving a hook. For one thread.
 *
 * <p>It passes on when its holder has been silent for a whole term, or at once if the holder's
 * process on this host has ended. A holder that was only frozen may so overlap with the next for a
 * moment, which every such job must bear.
 */
public final class Lease {
  private final Database database;
  private final String name;
  private final Duration term;
  private final String holder = UUID.randomUUID().toString();
  private boolean held;
  private boolean asked;
  private long askedAt;

  private record Holder(String token, String host, long pid, long silentMillis) {}

  public Lease(Database database, String name, Duration term) {
    this.database = database;
    this.name = name;
    this.term = term;
  }

  /** Takes it or keeps it, and answers whether it is held. Most calls touch no database. */
  public boolean hold() throws IOException {
    long now = System.nanoTime();
    if (!asked || now - askedAt > term.dividedBy(held ? 8 : 32).toNanos()) {
      boolean mayBeFree = held || database.read(this::isFree);
      held = mayBeFree && database.write(Database.Durability.LAZY, this::take);
      asked = true;
      askedAt = now;
    }
    return held;
  }

  /** Does nothing unless it is held. */
  public void release() throws IOException {
    asked = false;
    if (held) {
      held = false;
      database.change(
          Database.Durability.LAZY,
          tx -> tx.update("DELETE FROM lease WHERE name = ? AND holder = ?", name, holder));
    }
  }

  private boolean take(Transaction tx) throws IOException {
    return isFree(tx)
        && 0
            < tx.update(
                "INSERT INTO lease VALUES (?, ?, ?, ?, now_ms()) ON CONFLICT (name) DO UPDATE SET"
                    + " holder = excluded.holder, host = excluded.host, pid = excluded.pid,"
                    + " renewed = excluded.renewed",
                name,
                holder,
                Processes.thisHost(),
                ProcessHandle.current().pid());
  }

  private boolean isFree(Transaction tx) throws IOException {
    return tx.first(
            "SELECT holder, host, pid, now_ms() - renewed AS silent FROM lease WHERE name = ?",
            row ->
                new Holder(
                    row.text("holder"), row.text("host"), row.number("pid"), row.number("silent")),
            name)
        .filter(other -> !other.token().equals(holder))
        .filter(other -> Math.abs(other.silentMillis()) < term.toMillis())
        .filter(other -> !Processes.hasEnded(other.host(), other.pid()))
        .isEmpty();
  }
}
