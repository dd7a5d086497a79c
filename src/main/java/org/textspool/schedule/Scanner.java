package org.textspool.schedule;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.policy.Validator;
import org.textspool.spool.FileVersion;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.Splitter;
import org.textspool.spool.Spool;
import org.textspool.spool.UnusableFileException;
import org.textspool.util.Time;

/** Keeps the scheduler filled from the queue's folder, one bounded round at a time. */
public final class Scanner implements Closeable {
  private static final int ROUND = 512;
  private static final int MOST_UNREADABLE = 10_000;

  private final Scheduler scheduler;
  private final Spool spool;
  private final QueueFolder folder;
  private final Inspector inspector;
  private final DirectoryFeed feed;
  private final Settling settling;
  private final boolean ordered;
  private final Time time;
  private final Consumer<String> announce;
  private final Map<FileName, String> unreadable = new ConcurrentHashMap<>();

  private final AtomicLong passesWanted = new AtomicLong();
  private volatile long passesServed;
  private long serving;

  /** It announces each file that it cannot read, once. */
  public Scanner(
      Scheduler scheduler,
      Spool spool,
      Validator validator,
      ScheduleSettings settings,
      Time time,
      Consumer<String> announce)
      throws IOException {
    this.announce = announce;
    this.scheduler = scheduler;
    this.spool = spool;
    this.folder = new QueueFolder(spool.layout().root());
    this.inspector = new Inspector(validator, spool);
    this.feed = new DirectoryFeed(folder.folder(), settings.fileEvents());
    this.settling = new Settling(settings.settle(), folder.folder());
    this.ordered = settings.ordered();
    this.time = time;
  }

  /** Calls back as soon as the file system reports a change, until it is told to stop. */
  public void watch(Runnable onChange) {
    feed.watch(onChange);
  }

  public void stopWatching() throws IOException {
    feed.stopWatching();
  }

  /** For one thread at a time. Answers whether there is more to do right away. */
  public boolean round() throws IOException {
    List<FileName> news = new ArrayList<>(scheduler.takeChanged());
    news.addAll(feed.arrivals());
    news.addAll(settling.due(time.now()));
    if (!feed.isInPass() && (passesWanted.get() > passesServed || feed.isPassDue())) {
      serving = passesWanted.get();
      feed.beginPass();
    }
    boolean wasInPass = feed.isInPass();
    long began = System.nanoTime();
    // Under ordered, a recipient's first message may be anywhere, so all are offered together.
    List<FileName> listed = feed.nextInPass(ordered ? Integer.MAX_VALUE : Math.min(room(), ROUND));

    // After the names and before the files: a retried file's entry is posted before it appears.
    Findings findings =
        new Findings(
            new ArrayList<>(), new ArrayList<>(), new HashSet<>(spool.acceptRetryRequests()));
    news.addAll(findings.retried());
    Set<FileName> seen = new HashSet<>();
    lookAtUnknown(listed, seen, findings);
    boolean passEnded = wasInPass && !feed.isInPass();
    if (passEnded) {
      lookAtDelayed(seen, findings);
    }
    long due =
        findings.found().stream().filter(entry -> !entry.dueAt().isAfter(time.now())).count();
    feed.spent(
        (System.nanoTime() - began)
            * Math.max(0, listed.size() - due)
            / Math.max(1, listed.size()));
    for (FileName name : news) {
      look(name, seen, findings);
    }
    scheduler.offer(findings);
    boolean full = room() <= 0;
    if (full || passEnded) {
      scheduler.prime();
    }
    if (passEnded) {
      scheduler.sweep();
      passesServed = serving;
    }
    return feed.isInPass() ? !full : passesWanted.get() > passesServed;
  }

  /** Asks for a pass through the folder that begins after this call. */
  public void requestPass() {
    passesWanted.incrementAndGet();
  }

  /** Whether the passes asked for are done, or cannot go on for lack of room. */
  public boolean isCaughtUp() {
    return passesServed == passesWanted.get() || room() <= 0;
  }

  /** How long a run with nothing else to do should wait for files that are being written. */
  public Duration patience() {
    return settling.patience();
  }

  /** The files that are due and cannot be taken, with the reasons. */
  public Map<FileName, String> leftWaiting() {
    Map<FileName, String> left = new TreeMap<>(unreadable);
    left.keySet().removeIf(name -> !Files.exists(name.in(folder.folder())));
    settling.stillBeingWritten().forEach(name -> left.put(name, "it is still being written"));
    return left;
  }

  @Override
  public void close() throws IOException {
    feed.close();
  }

  private int room() {
    return scheduler.room() - (ordered ? 0 : settling.size());
  }

  private void lookAtUnknown(List<FileName> names, Set<FileName> seen, Findings findings)
      throws IOException {
    for (FileName name : names) {
      if (scheduler.find(name) == null) {
        look(name, seen, findings);
      }
    }
  }

  /** No worker will find out soon that one of these has changed or gone. */
  private void lookAtDelayed(Set<FileName> seen, Findings findings) throws IOException {
    for (QueueEntry entry : scheduler.delayed()) {
      look(entry.name(), seen, findings);
    }
  }

  private void look(FileName name, Set<FileName> seen, Findings findings) throws IOException {
    if (QueueFolder.isMessageName(name) && seen.add(name)) {
      lookInto(name, seen, findings);
    }
  }

  private void lookInto(FileName name, Set<FileName> seen, Findings findings) throws IOException {
    QueueEntry known = scheduler.find(name);
    FileVersion version = folder.version(name).orElse(null);
    if (known != null && known.describes(version) && !findings.retried().contains(name)) {
      return;
    }
    byte[] content = version == null || folder.isLocked(name) ? null : read(name);
    if (version == null || content == null) {
      settling.forget(name);
      Optional.ofNullable(known).ifPresent(findings.gone()::add);
      return;
    }
    QueueEntry entry = inspector.inspect(name, version, content, time.now());
    entry =
        findings.found().size() < ActiveQueue.MOST_WITH_CONTENT ? entry : entry.withoutContent();
    boolean sendable = entry.profile() != null;
    boolean settled =
        settling.isSettled(
            name, version, () -> inspector.completeness(name, content, sendable), time.now());
    List<byte[]> parts = settled && !sendable ? inspector.parts(name, content) : List.of();
    if (parts.isEmpty()) {
      findings.found().add(settled ? entry : entry.unsettled());
      return;
    }
    Optional.ofNullable(known).ifPresent(findings.gone()::add);
    // In the same round, so that under ordered no later message overtakes a part.
    for (FileName part : split(name, version, content, parts)) {
      look(part, seen, findings);
    }
  }

  private List<FileName> split(
      FileName name, FileVersion version, byte[] content, List<byte[]> parts) throws IOException {
    try {
      return new Splitter(spool).split(name, version, content, parts);
    } catch (UnusableFileException e) {
      unreadable.put(name, String.valueOf(e.getMessage()));
      return List.of();
    }
  }

  private byte @Nullable [] read(FileName name) {
    try {
      byte[] content = folder.read(name, MessageReader.MAX_BYTES);
      unreadable.remove(name);
      return content;
    } catch (IOException e) {
      if (!(e instanceof NoSuchFileException)
          && unreadable.size() < MOST_UNREADABLE
          && unreadable.put(name, QueueFolder.cannotRead(e)) == null) {
        announce.accept(name + " is left waiting: " + QueueFolder.cannotRead(e));
      }
      return null;
    }
  }
}
