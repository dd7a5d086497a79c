package org.textspool.group;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.textspool.message.FileName;
import org.textspool.message.LockOwner;
import org.textspool.spool.Claims;
import org.textspool.spool.NodeStatus;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.QueueLock;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * A node's place in its group: a row that it refreshes, and a folder of claimed files named after
 * it. Any node deletes a row that has gone stale, which fences off its owner's writes to the
 * journal, and then renames the folder, which fences off its moves of files.
 */
final class Membership implements QueueLock {
  /** After a restart of the server every row is stale, so all get a whole lease to show life. */
  static final String IS_STALE =
      "greatest(heartbeat, pg_postmaster_start_time()) < now() - make_interval(secs => ?)";

  private static final Duration PATIENCE_WHEN_STOPPING = Duration.ofSeconds(3);

  private final Database database;
  private final QueueLayout layout;
  private final String queue;
  private final String token;
  private final double leaseSeconds;

  Membership(Database database, QueueLayout layout, String queue, LockOwner holder, Duration lease)
      throws IOException {
    this.leaseSeconds = lease.toMillis() / 1000.0;
    this.database = database;
    this.layout = layout;
    this.queue = queue;
    this.token = holder.token();
    database.change(
        "INSERT INTO textspool_node (token, queue, holder, heartbeat) VALUES (?, ?, ?, now())"
            + " ON CONFLICT DO NOTHING",
        token,
        queue,
        JsonText.line(holder::writeTo));
    Files.createDirectories(folder());
  }

  static IOException evicted() {
    return new IOException(
        "this node was silent for so long that its group took its messages over");
  }

  Path folder() {
    return layout.nodes().resolve(token);
  }

  /** This is the heartbeat too. */
  @Override
  public boolean isStopRequested() throws IOException {
    List<Boolean> stop =
        database.query(
            "UPDATE textspool_node SET heartbeat = now() WHERE token = ? RETURNING stop",
            row -> row.getBoolean(1),
            token);
    return stop.stream().findFirst().orElseThrow(Membership::evicted);
  }

  @Override
  public List<Claims> takeOverFromDead() throws IOException {
    // Listed first: a node has its row before its folder, so no newcomer is taken for dead.
    List<Path> folders = Disk.list(layout.nodes());
    database.change(
        "DELETE FROM textspool_node WHERE queue = ? AND token <> ? AND " + IS_STALE,
        queue,
        token,
        leaseSeconds);
    List<String> alive =
        database.query(
            "SELECT token FROM textspool_node WHERE queue = ?", row -> row.getString(1), queue);
    List<Claims> taken = new ArrayList<>();
    for (Path folder : folders) {
      if (alive.contains(token) && !alive.contains(ownerOf(folder))) {
        Path ours = layout.nodes().resolve(token + "." + UUID.randomUUID());
        // Another node may be quicker.
        if (Claims.handOver(folder, ours)) {
          taken.add(Claims.amongOthers(layout, ours));
        }
      }
    }
    return taken;
  }

  @Override
  public boolean othersHaveClaims() throws IOException {
    for (Path folder : Disk.list(layout.nodes())) {
      if (!ownerOf(folder).equals(token)
          && Disk.list(folder).stream()
              .anyMatch(file -> !FileName.of(file).escaped().startsWith("."))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public Path statusFile() {
    return NodeStatus.fileOfNode(folder());
  }

  @Override
  public boolean isLost() {
    try {
      return !database.change("SELECT 1 FROM textspool_node WHERE token = ?", token);
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void beginShutdown() {
    database.setPatience(PATIENCE_WHEN_STOPPING);
  }

  /** A folder that still holds files is left for the next node to take over. */
  @Override
  public void close() throws IOException {
    List<Path> left = Disk.list(folder());
    if (left.stream().allMatch(file -> FileName.of(file).escaped().startsWith("."))) {
      for (Path file : left) {
        Files.deleteIfExists(file);
      }
      Files.deleteIfExists(folder());
    }
    database.change("DELETE FROM textspool_node WHERE token = ?", token);
  }

  private static String ownerOf(Path folder) {
    return FileName.of(folder).escaped().split("\\.", 2)[0];
  }
}
