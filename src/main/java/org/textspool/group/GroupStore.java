package org.textspool.group;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryPolicy;
import org.textspool.message.LockOwner;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Rate;
import org.textspool.spool.Claims;
import org.textspool.spool.HookLock;
import org.textspool.spool.Journal;
import org.textspool.spool.JournalSnapshot;
import org.textspool.spool.JournalView;
import org.textspool.spool.Ledger;
import org.textspool.spool.NodeStatus;
import org.textspool.spool.QueueBusyException;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.QueueStore;
import org.textspool.spool.Spool;
import org.textspool.util.JsonText;
import org.textspool.util.Processes;
import org.textspool.util.Threads;

/** A shared folder whose journal, holders and rate budget are in PostgreSQL. */
public final class GroupStore implements QueueStore {
  private static final int FORMAT = 1;

  private final QueueLayout layout;
  private final DataSource source;
  private final Closeable connections;
  private final Database database;
  private final Duration patience;
  private final Duration lease;
  private final String queue;
  private final ExecutorService booking = Executors.newCachedThreadPool(Threads.named("rate"));

  /**
   * Moves the queue into the group if it is not in one yet.
   *
   * @param connections closed with this, if the data source is ours
   * @param patience how long a node that is draining waits for the database
   * @param lease how long a node may be silent before it is taken for dead
   */
  public GroupStore(
      QueueLayout layout,
      DataSource source,
      Closeable connections,
      Duration patience,
      Duration lease)
      throws IOException {
    this.lease = lease;
    this.layout = layout;
    this.source = source;
    this.connections = connections;
    this.database = new Database(source);
    this.patience = patience;
    try (InputStream schema = requireNonNull(GroupStore.class.getResourceAsStream("schema.sql"))) {
      database.change(new String(schema.readAllBytes(), UTF_8));
    }
    layout.prepare();
    this.queue = new Relocation(layout, database).moveIn(FORMAT);
    List<Integer> format =
        database.query(
            "SELECT format FROM textspool_queue WHERE id = ?", row -> row.getInt(1), queue);
    if (format.isEmpty()) {
      throw new IOException("the queue belongs to a group in another database: correct database");
    }
    if (format.get(0) != FORMAT) {
      throw new IOException("the group's tables are from a later release: upgrade textspool");
    }
  }

  public String id() {
    return queue;
  }

  public DataSource source() {
    return source;
  }

  public Database database() {
    return database;
  }

  @Override
  public Ledger ledger(Clock clock) {
    return new SqlLedger(database, queue, clock);
  }

  @Override
  public Limiter limiter(String gateway, Rate rate) {
    return new SqlLimiter(database, queue, gateway, rate, booking);
  }

  /** Makes it the queue of a single machine again. */
  public void dissolve() throws IOException {
    List<LockOwner> owners = owners();
    if (!owners.isEmpty()) {
      throw QueueBusyException.heldBy(layout, owners.get(0).describe());
    }
    new Relocation(layout, database).moveOut(queue);
  }

  @Override
  public Path indexFolder() {
    String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    return (cache.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(cache))
        .resolve("textspool/index-" + queue);
  }

  @Override
  public QueueLayout layout() {
    return layout;
  }

  @Override
  public Spool open(LockOwner holder, HistoryPolicy history, Clock clock) throws IOException {
    Membership member = new Membership(database, layout, queue, holder, lease);
    try {
      Claims claims = Claims.amongOthers(layout, member.folder());
      claims.checkWritable();
      database.setPatience(patience);
      Journal journal =
          new SqlJournal(database, queue, holder.token(), List.of(member.folder(), layout.root()));
      return new Spool(layout, member, claims, journal, history(history, clock), clock);
    } catch (IOException e) {
      member.close();
      throw e;
    }
  }

  @Override
  public void checkFree() {
    // There is always room for another node.
  }

  @Override
  public NodeStatus statusOf(LockOwner owner) throws IOException {
    return NodeStatus.read(NodeStatus.fileOfNode(layout.nodes().resolve(owner.token())));
  }

  @Override
  public JournalView readJournal() throws IOException {
    return new JournalSnapshot(SqlJournal.read(database, queue), null);
  }

  @Override
  public List<LockOwner> owners() throws IOException {
    return database.query(
        "SELECT holder FROM textspool_node WHERE queue = ? AND NOT "
            + Membership.IS_STALE
            + " ORDER BY token",
        row -> LockOwner.from(JsonText.parse(row.getString(1)).orElseThrow()),
        queue,
        lease.toMillis() / 1000.0);
  }

  @Override
  public void requestStop(LockOwner holder) throws IOException {
    database.change("UPDATE textspool_node SET stop = true WHERE token = ?", holder.token());
  }

  @Override
  public HookLock hookLock(Path folder, Clock clock) {
    return new HookLease(folder, lease, clock);
  }

  @Override
  public EventLog history(HistoryPolicy policy, Clock clock) {
    return new EventLog(
        layout.state("history"), policy, clock, Processes.thisHost().replaceAll("[^\\w-]", "_"));
  }

  @Override
  public void close() throws IOException {
    booking.shutdown();
    connections.close();
  }
}
