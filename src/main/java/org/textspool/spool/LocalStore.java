package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryPolicy;
import org.textspool.message.LockOwner;
import org.textspool.pacing.EvenLimiter;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Rate;

/** The queue of a single machine, with all its state in {@code .textspool}. */
public record LocalStore(QueueLayout layout) implements QueueStore {
  @Override
  public Spool open(LockOwner owner, HistoryPolicy history, Clock clock) throws IOException {
    layout.prepare();
    FileQueueLock lock = FileQueueLock.acquire(layout, owner);
    try {
      if (Files.exists(layout.groupMark())) {
        throw new QueueBusyException("the queue has just become a group's: set database");
      }
      Claims claims = Claims.alone(layout);
      claims.checkWritable();
      FileJournal journal = new FileJournal(layout);
      forgetDeleted(journal);
      return new Spool(layout, lock, claims, journal, history(history, clock), clock);
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  @Override
  public void checkFree() throws IOException {
    for (LockOwner owner : owners()) {
      throw QueueBusyException.heldBy(layout, owner.describe());
    }
  }

  @Override
  public JournalView readJournal() throws IOException {
    return FileJournal.read(layout);
  }

  @Override
  public List<LockOwner> owners() throws IOException {
    return FileQueueLock.ownerOf(layout).stream().toList();
  }

  @Override
  public NodeStatus statusOf(LockOwner owner) throws IOException {
    return NodeStatus.read(NodeStatus.fileOf(layout));
  }

  @Override
  public void requestStop(LockOwner owner) throws IOException {
    FileQueueLock.requestStop(layout, owner);
  }

  @Override
  public EventLog history(HistoryPolicy policy, Clock clock) {
    return new EventLog(layout.state("history"), policy, clock, "");
  }

  @Override
  public HookLock hookLock(Path folder, Clock clock) {
    return new FileHookLock(folder);
  }

  @Override
  public Ledger ledger(Clock clock) {
    return new FileLedger(layout, clock);
  }

  @Override
  public Limiter limiter(String gateway, Rate rate) {
    return new EvenLimiter(rate);
  }

  @Override
  public void close() {
    // Holds nothing itself.
  }

  /** Forgetting writes nothing, so a crash brings back the entries of files that are long gone. */
  private void forgetDeleted(Journal journal) throws IOException {
    Set<String> claimed =
        Claims.lookInto(layout.claimed()).stream().map(Claim::id).collect(Collectors.toSet());
    journal.forEach(
        entry -> {
          if (!entry.isWaiting() && !claimed.contains(entry.id())) {
            journal.forget(entry.id());
          }
        });
  }
}
