package org.textspool.group;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.message.LockOwner;
import org.textspool.spool.Claims;
import org.textspool.spool.QueueBusyException;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.QueueLock;
import org.textspool.store.Database;
import org.textspool.store.Lease;
import org.textspool.store.Nodes;
import org.textspool.store.Store;
import org.textspool.store.Transaction;
import org.textspool.util.Processes;

/**
 * A process's place at a queue: a row that it refreshes, and a folder of claimed files named after
 * it. A queue on SQLite has one sender at a time, which holds the kernel's lock on a file. In a
 * group any number send, and one that falls silent for a lease is taken for dead. Evicting its row
 * fences off its writes, and renaming its folder its moves.
 */
public final class Membership implements Closeable {
  /** The role of a process that only holds, drops or retries. Any number may, beside a sender. */
  public static final String COMMAND = "command";

  /** A command that cannot be seen from here shows life with each batch of files. */
  private static final Duration COMMANDS_SILENCE = Duration.ofMinutes(1);

  private final Store store;
  private final LockOwner owner;
  private final Claims claims;
  private final @Nullable QueueLock lock;
  private long lastBeat = System.nanoTime();

  private Membership(Store store, LockOwner owner, Claims claims, @Nullable QueueLock lock) {
    this.store = store;
    this.owner = owner;
    this.claims = claims;
    this.lock = lock;
  }

  /**
   * Fails with {@link QueueBusyException} if there is room for only one sender, and it is taken.
   */
  public static Membership join(Store store, QueueLayout layout, LockOwner owner, int workers)
      throws IOException {
    boolean alone = !store.isShared() && isSender(owner);
    QueueLock lock = alone ? QueueLock.acquire(layout).orElse(null) : null;
    if (alone && lock == null) {
      checkFree(store, layout);
      throw QueueBusyException.heldBy(layout, "another process");
    }
    try {
      // Synced, so that a folder without a row shows that the database has lost writes.
      store.database().change(Database.Durability.SYNCED, tx -> enter(tx, owner, workers, alone));
      return new Membership(store, owner, Claims.create(layout, owner.token()), lock);
    } catch (IOException | RuntimeException e) {
      try (lock) {
        throw e;
      }
    }
  }

  /** Those who send now. */
  public static List<LockOwner> owners(Store store, QueueLayout layout) throws IOException {
    List<LockOwner> owners = new ArrayList<>();
    for (Nodes.Node node : store.database().read(tx -> new Nodes(tx).all())) {
      if (isSender(node.owner()) && isAlive(node, store, layout)) {
        owners.add(node.owner());
      }
    }
    return owners;
  }

  /** Fails as {@link #join} would for a sender, without joining. */
  public static void checkFree(Store store, QueueLayout layout) throws IOException {
    for (LockOwner owner : store.isShared() ? List.<LockOwner>of() : owners(store, layout)) {
      throw QueueBusyException.heldBy(layout, owner.describe());
    }
  }

  public static IOException evicted() {
    return new IOException(
        "this node was silent for so long that its group took its messages over");
  }

  public LockOwner owner() {
    return owner;
  }

  public String token() {
    return owner.token();
  }

  public Claims claims() {
    return claims;
  }

  /** Null where nobody else could be reading the same files. */
  public @Nullable Lease turnToRead(Database database) {
    return store.isShared() ? new Lease(database, "pickup", store.lease()) : null;
  }

  /** Shows life. To be called several times a second. Answers whether a stop has been asked for. */
  public boolean beat(Database database) throws IOException {
    store.checkPresent();
    if (System.nanoTime() - lastBeat > Math.min(1_000_000_000, store.lease().toNanos() / 8)) {
      lastBeat = System.nanoTime();
      database.change(Database.Durability.LAZY, this::showLife);
    }
    return database.read(tx -> new Nodes(tx).isStopRequested(token()));
  }

  /** Fails the write if the others have taken this node for dead. */
  public void showLife(Transaction tx) throws IOException {
    if (!new Nodes(tx).beat(token())) {
      throw evicted();
    }
  }

  /** Whether the others took this node for dead, so that it must start afresh. */
  public boolean isEvicted() {
    try {
      return !store.database().read(tx -> new Nodes(tx).isMember(token()));
    } catch (IOException e) {
      return false;
    }
  }

  /** Whether another node has claimed files, which may yet come back to the queue. */
  public boolean othersHaveClaims() throws IOException {
    return store.isShared()
        && Claims.all(claims.layout()).entrySet().stream()
            .anyMatch(node -> !node.getKey().equals(token()) && !node.getValue().isEmpty());
  }

  /** Evicts the dead, and returns those that this node is to recover. A command leaves senders. */
  public List<Nodes.Node> takeOverFromDead(Database database, Set<String> except)
      throws IOException {
    List<Nodes.Node> taken = new ArrayList<>();
    for (Nodes.Node seen : database.read(tx -> new Nodes(tx).all())) {
      if (!seen.owner().token().equals(token())
          && !except.contains(seen.owner().token())
          && (isSender(owner) || !isSender(seen.owner()))
          && !isAlive(seen, store, claims.layout())
          && database.write(Database.Durability.SYNCED, tx -> takeOver(tx, seen.owner()))) {
        taken.add(seen);
      }
    }
    return taken;
  }

  /** What it still has in hand is left to recovery. */
  @Override
  public void close() throws IOException {
    try (lock) {
      boolean empty = claims.removeIfEmpty();
      store
          .database()
          .change(
              Database.Durability.LAZY,
              tx -> {
                if (!empty || !new Nodes(tx).removeIfIdle(token())) {
                  new Nodes(tx).evict(token());
                }
              });
    }
  }

  private boolean takeOver(Transaction tx, LockOwner dead) throws IOException {
    showLife(tx);
    for (Nodes.Node node : new Nodes(tx).all()) {
      if (node.owner().equals(dead) && !isAlive(node, store, claims.layout())) {
        return new Nodes(tx).takeOver(dead.token(), token());
      }
    }
    return false;
  }

  private static void enter(Transaction tx, LockOwner owner, int workers, boolean alone)
      throws IOException {
    Nodes nodes = new Nodes(tx);
    for (Nodes.Node earlier : nodes.all()) {
      if (alone && isSender(earlier.owner())) {
        nodes.evict(earlier.owner().token());
      }
    }
    nodes.join(owner, workers);
  }

  public static boolean isAlive(Nodes.Node node, Store store, QueueLayout layout)
      throws IOException {
    LockOwner owner = node.owner();
    if (node.evicted()) {
      return false;
    } else if (!isSender(owner)) {
      return !Processes.hasEnded(owner.host(), owner.pid())
          && node.overdue().compareTo(COMMANDS_SILENCE) < 0;
    }
    return store.isShared()
        ? node.overdue().compareTo(store.lease()) < 0
        : QueueLock.isHeld(layout);
  }

  private static boolean isSender(LockOwner owner) {
    return !owner.role().equals(COMMAND);
  }
}
