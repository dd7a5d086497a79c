package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryLine;
import org.textspool.events.OutageEvents;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.util.Sha256;

/**
 * Every change that sending makes on disk, for the owner of a queue's lock. Safe for all workers.
 *
 * <p>A message is claimed, and then deleted, put back or shelved, with an attempt before that or
 * without. Guarantee: if any verb is cut off at any step, {@link Recovery} can finish it, and only
 * a message between {@link #beginAttempt} and {@link #endAttempt} is left in doubt. An id never
 * goes out with two contents.
 */
public final class Spool implements Closeable {
  private final QueueLayout layout;
  private final QueueLock lock;
  private final Claims claims;
  private final Journal journal;
  private final QueueMoves moves;
  private final EventLog history;
  private final Clock clock;

  /** Sent, but not in the history. Their files stay claimed, so that recovery adds the line. */
  private final Set<String> unlogged = ConcurrentHashMap.newKeySet();

  private volatile @Nullable SentFolder sentFolder;

  public Spool(
      QueueLayout layout,
      QueueLock lock,
      Claims claims,
      Journal journal,
      EventLog history,
      Clock clock) {
    this.layout = layout;
    this.lock = lock;
    this.claims = claims;
    this.journal = journal;
    this.moves = new QueueMoves(claims, journal);
    this.history = history;
    this.clock = clock;
  }

  public QueueLayout layout() {
    return layout;
  }

  public OutageEvents outages() {
    return history.outages();
  }

  /** For events that are about no queued message. */
  public EventLog events() {
    return history;
  }

  /** Has {@link #delete} move files there instead. */
  public void keepSentIn(SentFolder folder) throws IOException {
    folder.prepare();
    sentFolder = folder;
  }

  public void sweepSent() throws IOException {
    if (sentFolder != null) {
      sentFolder.sweep(now());
    }
  }

  public QueueLock lock() {
    return lock;
  }

  /** What earlier attempts have left for a waiting file. */
  public Optional<JournalEntry> entryOf(FileName name, FileVersion version) throws IOException {
    return journal.waiting(name, version);
  }

  /** Takes a file out of its producer's reach and reads it. Empty if it is gone or has changed. */
  public Optional<ClaimedFile> claim(FileName name, FileVersion version) throws IOException {
    return moves.claim(name, version);
  }

  /** Journals the attempt. The request may leave once this has returned, and not if it fails. */
  public JournalEntry beginAttempt(ClaimedFile file, Attempt attempt) throws IOException {
    JournalEntry earlier = file.earlier();
    JournalEntry entry =
        new JournalEntry(
            file.id(),
            file.claim().name(),
            file.content(),
            file.attempts().plusRequest().sentAs(file.message()),
            attempt,
            null,
            earlier == null ? null : earlier.boundTo());
    try {
      journal.record(entry);
    } catch (IOException e) {
      putBack(file.claim());
      throw e;
    }
    if (attempt.policy() == InDoubtPolicy.HOLD) {
      journal.sync();
    }
    return entry;
  }

  /**
   * Journals the reply, and then adds it to the history.
   *
   * @param reply the start of an accepted reply that gave no id
   */
  public void endAttempt(ClaimedFile file, JournalEntry answered, @Nullable String reply)
      throws IOException {
    boolean sent = answered.last().result() == Event.SENT;
    try {
      journal.record(answered);
    } catch (IOException e) {
      if (sent) {
        try {
          log(file, answered.toHistoryLine().replied(reply));
        } catch (IOException also) {
          e.addSuppressed(also);
        }
        // Deleting needs no space, and it keeps the next run from sending this again.
        delete(file);
      }
      throw e;
    }
    try {
      log(file, answered.toHistoryLine().replied(reply));
    } catch (IOException e) {
      if (sent) {
        unlogged.add(file.id());
      }
      throw e;
    }
  }

  /**
   * Deletes a sent file. Answers false if it went back to the queue as a new message instead,
   * because a producer that still had it open has written something that the gateway has not seen.
   */
  public boolean delete(ClaimedFile sent) throws IOException {
    Claim claim = sent.claim();
    if (unlogged.remove(claim.id())) {
      return true;
    }
    FileVersion version = sent.content().version();
    boolean unchanged =
        FileVersion.of(claim.path()).orElse(version).equals(version)
            || Sha256.hex(QueueFolder.read(claim.path(), MessageReader.MAX_BYTES))
                .equals(sent.content().sha256());
    history.secure(claim.id());
    if (unchanged) {
      if (sentFolder != null) {
        sentFolder.put(claim);
      }
      claims.delete(claim);
    } else if (claim.name().embeddedId().isPresent() || !moves.tryOwnName(claim)) {
      claims.putBackAs(claim, claim.name().aliasFor(UUID.randomUUID().toString()));
    }
    journal.forget(claim.id());
    return unchanged;
  }

  /** Puts the file back for a later run, with a line in the history. Returns its name there. */
  public FileName defer(ClaimedFile file, long execution, String reason) throws IOException {
    log(file, outcome(Event.DEFERRED, file, execution, reason));
    return putBack(file.claim());
  }

  /** Returns a file to the queue, and answers under which name. */
  public FileName putBack(Claim claim) throws IOException {
    return moves.putBack(claim);
  }

  /** Moves the file to {@code failed/} or {@code held/}, as the event says. */
  public void shelve(ClaimedFile file, Event event, long execution, String reason)
      throws IOException {
    log(file, outcome(event, file, execution, reason));
    moveToDeadLetters(file, event, reason);
  }

  /** Takes over what {@code retry} has asked for, and returns the files that it concerns. */
  public List<FileName> acceptRetryRequests() throws IOException {
    RetryRequests requests = new RetryRequests(layout);
    List<FileName> names = new ArrayList<>();
    for (JournalEntry entry : requests.pending()) {
      journal.recordUnlessOvertaken(entry);
      requests.remove(entry);
      names.add(entry.name());
    }
    return names;
  }

  /** Called about once a second, to keep journal and history durable and small. */
  public void maintain(Consumer<String> announce) throws IOException {
    journal.maintain();
    history.maintain(announce);
  }

  public Recovery recovery(Recovery.Context context) {
    return new Recovery(this, history, context);
  }

  @Override
  public void close() throws IOException {
    try (lock;
        journal) {
      history.close();
    }
  }

  /** The same queue, for working through what another owner had claimed. */
  Spool with(Claims others) {
    Spool same = new Spool(layout, lock, others, journal, history, clock);
    same.sentFolder = sentFolder;
    return same;
  }

  Journal journal() {
    return journal;
  }

  Claims claims() {
    return claims;
  }

  Instant now() {
    return clock.instant();
  }

  void log(ClaimedFile file, HistoryLine line) throws IOException {
    history.append(line.about(file.message(), file.sender()));
  }

  void moveToDeadLetters(ClaimedFile file, Event event, String reason) throws IOException {
    history.secure(file.id());
    JournalEntry entry = journal.find(file.id()).orElse(null);
    ReasonFile why = ReasonFile.of(file.id(), now(), reason, file.content().sha256(), entry);
    FileName name =
        claims.shelve(file.claim(), event == Event.HELD ? layout.held() : layout.failed(), why);
    // A name with an id in it may be moved back by hand. The entry shows that the id is used.
    if (entry != null && name.embeddedId().isPresent()) {
      journal.record(entry.named(name));
    } else {
      journal.forget(file.id());
    }
  }

  private HistoryLine outcome(Event event, ClaimedFile file, long execution, String reason) {
    return new HistoryLine(event, now(), file.id(), file.claim().name())
        .in(execution)
        .because(reason);
  }
}
