package org.textspool.schedule;

import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.spool.Place;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Database;
import org.textspool.store.FileVersions;
import org.textspool.store.Lease;

/** Keeps a sender's {@link Pickup} at the queue's folder, one bounded round at a time. */
public final class Scanner implements Closeable {
  /** Sending begins when so many files have been read, so that the first are not random ones. */
  private static final int ENOUGH_TO_BEGIN = 10_000;

  private final Pickup pickup;
  private final Inspector inspector;
  private final DirectoryFeed feed;
  private final Feeder feeder;
  private final @Nullable Lease turn;
  private final AtomicLong passesWanted = new AtomicLong();
  private volatile long passesServed;
  private volatile boolean looking;
  private long serving;
  private @Nullable FolderPass pass;

  /**
   * @param turn where several nodes send, the right to read files, so that only one reads each
   */
  public Scanner(
      Database database,
      QueueLayout layout,
      Inspector inspector,
      Feeder feeder,
      @Nullable Lease turn,
      boolean fileEvents) {
    this.pickup = new Pickup(database, layout, feeder.clock(), inspector.planner(), inspector);
    this.inspector = inspector;
    this.feed = new DirectoryFeed(layout.root(), fileEvents);
    this.feeder = feeder;
    this.turn = turn;
  }

  /** Calls back as soon as the file system reports a change, until it is told to stop. */
  public void watch(Runnable onChange) {
    feed.watch(onChange);
  }

  public void stopWatching() throws IOException {
    feed.stopWatching();
  }

  /** For a file that is not as its row says. */
  public void lookAgain(FileName name) {
    feed.add(name);
  }

  /** For one thread at a time. Answers whether there is more to do right away. */
  public boolean round() throws IOException {
    inspector.due().forEach(feed::add);
    boolean passDue = pass != null || passesWanted.get() > passesServed || feed.isPassDue();
    if (!passDue && !feed.hasArrivals()) {
      return false;
    }
    if (turn != null && !turn.hold()) {
      feeder.begin();
      return false;
    }
    looking = true;
    Set<FileName> arrivals = feed.arrivals();
    if (arrivals.size() > FileVersions.AT_ONCE || feed.isFlooded()) {
      feeder.setAllRead(false);
    }
    if (look(arrivals) > 0) {
      feeder.requestRefill();
    }
    if (passDue) {
      goOn();
    }
    if (isAllRead()) {
      looking = false;
      feeder.setAllRead(true);
      if (turn != null) {
        turn.release();
      }
    }
    return !isAllRead() || passesWanted.get() > passesServed;
  }

  /** Asks for a pass through the folder that begins after this call. */
  public void requestPass() {
    passesWanted.incrementAndGet();
  }

  /** Whether the passes asked for are done, and the scheduler has what they found. */
  public boolean isCaughtUp() {
    return passesServed == passesWanted.get() && !looking && feeder.isCaughtUp();
  }

  @Override
  public void close() throws IOException {
    if (pass != null) {
      pass.close();
    }
    if (turn != null) {
      turn.release();
    }
  }

  private boolean isAllRead() {
    return pass == null && !feed.isFlooded();
  }

  private void goOn() throws IOException {
    if (pass == null) {
      serving = passesWanted.get();
      pass = feed.beginPass();
    }
    FolderPass current = pass;
    if (look(current.next(FileVersions.AT_ONCE)) > 0 && !current.isOver()) {
      // An older copy of a keyed message, or an earlier one to its recipient, may be yet to come.
      feeder.setAllRead(false);
    }
    if (current.isOver()) {
      pickup.withdrawUnseen(Place.QUEUE, current);
      pass = null;
      feed.endPass(current);
      feeder.setAllRead(!feed.isFlooded());
      feeder.begin();
      feeder.requestRefill();
      passesServed = serving;
    } else if (current.size() >= ENOUGH_TO_BEGIN) {
      feeder.begin();
    }
  }

  private int look(Collection<FileName> names) throws IOException {
    Pickup.Result result = pickup.look(Place.QUEUE, names);
    result.unfinished().forEach(feed::add);
    if (result.urgent()) {
      feeder.wake();
    }
    return result.changes() - result.unfinished().size();
  }
}
