package org.textspool.store;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.textspool.message.LockOwner;
import org.textspool.message.Recipient;

/** The processes that send, and the commands that move files. */
public record Nodes(Transaction tx) {
  /**
   * @param silent since its last heartbeat, by the database's clock
   * @param overdue the part of that in which the database was there to take one
   * @param evicted it has ended or was taken for dead, and its messages await recovery
   */
  public record Node(
      LockOwner owner,
      int workers,
      Instant heartbeat,
      Duration silent,
      Duration overdue,
      boolean evicted) {}

  public void join(LockOwner owner, int workers) throws IOException {
    tx.update(
        "INSERT INTO node (token, role, host, pid, user_name, since, workers, heartbeat)"
            + " VALUES (?, ?, ?, ?, ?, ?, ?, now_ms())",
        owner.token(),
        owner.role(),
        owner.host(),
        owner.pid(),
        owner.user(),
        owner.since(),
        workers);
  }

  /** Answers false if the node has been evicted. */
  public boolean beat(String token) throws IOException {
    return tx.update("UPDATE node SET heartbeat = now_ms() WHERE token = ? AND evicted = 0", token)
        > 0;
  }

  public boolean isMember(String token) throws IOException {
    return tx.exists("SELECT 1 FROM node WHERE token = ? AND evicted = 0", token);
  }

  public void requestStop(String token) throws IOException {
    tx.update("UPDATE node SET stop = 1 WHERE token = ?", token);
  }

  public boolean isStopRequested(String token) throws IOException {
    return tx.exists("SELECT 1 FROM node WHERE token = ? AND stop = 1", token);
  }

  public void evict(String token) throws IOException {
    tx.update("UPDATE node SET evicted = 1 WHERE token = ?", token);
  }

  /** Answers false if another node that is still a member has taken it over. */
  public boolean takeOver(String dead, String by) throws IOException {
    return 0
        < tx.update(
            "UPDATE node SET evicted = 1, recovered_by = ? WHERE token = ? AND"
                + " coalesce(recovered_by, '') NOT IN (SELECT n.token FROM node n WHERE n.evicted ="
                + " 0 AND n.token <> ?)",
            by,
            dead,
            by);
  }

  /** Answers false if it still has a file in hand. */
  public boolean removeIfIdle(String token) throws IOException {
    return 0
        < tx.update(
            "DELETE FROM node WHERE token = ? AND NOT EXISTS (SELECT 1 FROM message m WHERE m.node"
                + " = ?)",
            token,
            token);
  }

  /** The oldest first. */
  public List<Node> all() throws IOException {
    return tx.query(
        "SELECT n.*, now_ms() - heartbeat AS silent, now_ms() - started_ms() AS served FROM node n"
            + " ORDER BY since, token",
        row ->
            new Node(
                new LockOwner(
                    row.text("token"),
                    row.text("role"),
                    row.text("host"),
                    row.number("pid"),
                    row.text("user_name"),
                    row.time("since")),
                row.count("workers"),
                row.time("heartbeat"),
                Duration.ofMillis(row.number("silent")),
                Duration.ofMillis(Math.min(row.number("silent"), row.number("served"))),
                row.flag("evicted")));
  }

  void noteErased(String key) throws IOException {
    String hash = tx.secret().hex(key);
    tx.update("UPDATE node SET erased = replace(erased, ?, '') || ? WHERE workers > 0", hash, hash);
  }

  /** The keyed hashes of the numbers that were erased since the node last took them. */
  public String erased(String token) throws IOException {
    return tx.first("SELECT erased FROM node WHERE token = ?", row -> row.text("erased"), token)
        .orElse("");
  }

  /** Answers which of these numbers are among them. */
  public Set<String> takeErased(String token, List<String> numbers) throws IOException {
    String hashes = erased(token);
    tx.update("UPDATE node SET erased = '' WHERE token = ?", token);
    QueueSecret secret = tx.secret();
    return numbers.stream()
        .filter(number -> hashes.contains(secret.hex(Recipient.keyOf(number))))
        .collect(Collectors.toSet());
  }
}
