package org.textspool.delivery;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.textspool.delivery.Candidate.Place;
import org.textspool.message.FileName;
import org.textspool.message.Priority;
import org.textspool.spool.FileVersion;
import org.textspool.spool.QueueFolder;

/** Keeps the backlog filled from the directory, one bounded round at a time, on a single thread. */
final class Scanner implements DrySpell.Lookout, Closeable {
  private static final int ROUND = 512;
  private static final int MOST_UNREADABLE = 10_000;

  /** With several gateways, the index grows this much to find work for one that has none. */
  private static final int STRETCH = 20;

  private final Board board;
  private final Inspector inspector;
  private final DrainPolicy policy;
  private final DirectoryFeed feed;
  private final Settling settling;
  private final Map<FileName, String> unreadable = new ConcurrentHashMap<>();
  private final AtomicLong passesWanted = new AtomicLong();
  private volatile long passesServed;
  private volatile boolean full;
  private volatile boolean settlingAny;
  private long serving;
  private long pass;
  private Runnable wakeUp = () -> {};

  Scanner(Board board, Inspector inspector, DrainPolicy policy, DirectoryFeed feed) {
    this.board = board;
    this.inspector = inspector;
    this.policy = policy;
    this.feed = feed;
    this.settling = new Settling(policy.settle());
  }

  /** What must happen between seeing names and reading their files. */
  interface Prelude {
    /** Returns further names to look at. */
    List<FileName> run() throws IOException;
  }

  void onRequest(Runnable action) {
    wakeUp = action;
  }

  /** Answers whether there is more to do right away. */
  boolean round(Prelude prelude) throws IOException {
    Set<FileName> news = new LinkedHashSet<>(feed.arrivals());
    news.addAll(settling.due(board.time.now()));
    if (!feed.isInPass() && (passesWanted.get() > passesServed || feed.isPassDue())) {
      serving = passesWanted.get();
      pass = board.read(board.backlog::beginPass);
      feed.beginPass();
    }
    boolean wasInPass = feed.isInPass();
    int room = board.read(this::room);
    long began = System.nanoTime();
    List<FileName> listed = list(policy.ordered() ? room : Math.min(room, ROUND));
    news.addAll(prelude.run());

    List<Candidate> found = new ArrayList<>();
    for (FileName name : listed) {
      Candidate known = board.backlog.find(name);
      if (known == null || known.place == Place.PARKED) {
        look(name, found);
      }
    }
    long keepers = found.stream().filter(c -> !c.dueAt.isAfter(board.time.now())).count();
    if (!listed.isEmpty()) {
      feed.wasted((System.nanoTime() - began) * (listed.size() - keepers) / listed.size());
    }
    int fromPass = found.size();
    for (FileName name : news) {
      look(name, found);
    }
    // Past the limit only urgent arrivals get in; a later pass finds the others.
    if (room < -policy.lookAhead()) {
      found.subList(fromPass, found.size()).removeIf(c -> c.priority != Priority.HIGH);
    }
    publish(found, wasInPass && !feed.isInPass());
    return feed.isInPass() && !full;
  }

  @Override
  public void requestPass() {
    passesWanted.incrementAndGet();
    wakeUp.run();
  }

  @Override
  public boolean isCaughtUp() {
    return passesServed == passesWanted.get() || (full && room() <= 0);
  }

  @Override
  public boolean expectsMore() {
    return settlingAny;
  }

  /** The files that are due and cannot be taken, with the reasons. */
  Map<FileName, String> leftWaiting() {
    Map<FileName, String> left = new TreeMap<>(unreadable);
    left.keySet().removeIf(name -> !Files.exists(name.in(inspector.inbox().folder())));
    settling.stillBeingWritten().forEach(name -> left.put(name, "it is still being written"));
    return left;
  }

  @Override
  public void close() throws IOException {
    feed.close();
  }

  private List<FileName> list(int most) throws IOException {
    List<FileName> names = new ArrayList<>();
    while (feed.isInPass() && names.size() < most) {
      FileName name = feed.nextInPass();
      if (name != null) {
        names.add(name);
      }
    }
    return names;
  }

  private void look(FileName name, List<Candidate> found) throws IOException {
    unreadable.remove(name);
    QueueFolder inbox = inspector.inbox();
    FileVersion version = QueueFolder.isMessageName(name) ? inbox.version(name).orElse(null) : null;
    Candidate known = board.backlog.find(name);
    Instant now = board.time.now();
    if (known != null && known.version.equals(version)) {
      known.seenInPass = pass;
      settling.forget(name);
    } else if (version == null || inbox.isLocked(name)) {
      settling.forget(name);
    } else if (name.isEnqueued() || settling.isSettled(name, version, now)) {
      inspector.inspect(name, version, now, why -> noteUnreadable(name, why)).ifPresent(found::add);
      if (found.size() > Candidate.MOST_REMEMBERED) {
        found.get(found.size() - 1).forgetContent();
      }
    }
  }

  private void noteUnreadable(FileName name, String why) {
    if (unreadable.size() < MOST_UNREADABLE) {
      unreadable.put(name, why);
    }
  }

  private void publish(List<Candidate> found, boolean passEnded) {
    board.change(
        () -> {
          Instant now = board.time.now();
          found.forEach(candidate -> board.backlog.offer(candidate, now));
          if (passEnded) {
            board.backlog.endPass();
            passesServed = serving;
          }
          settlingAny = settling.size() > 0;
          full = room() <= 0;
          board.primed = board.primed || passEnded || full;
        });
  }

  private int room() {
    if (policy.ordered()) {
      return Integer.MAX_VALUE;
    }
    long busyRoutes =
        board.backlog.lanes().stream()
            .filter(lane -> lane.route != null && !lane.pinned && !lane.isEmpty())
            .count();
    boolean oneIsIdle = board.primed && busyRoutes > 0 && busyRoutes < board.routes.all().size();
    int limit = policy.lookAhead() * (oneIsIdle ? STRETCH : 1);
    return limit - board.backlog.readyCount() - settling.size();
  }
}
