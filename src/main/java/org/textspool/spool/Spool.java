package org.textspool.spool;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryLine;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.util.Disk;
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
  private final EventLog history;
  private final Clock clock;

  /** Sent, but not in the history. Their files stay claimed, so that recovery adds the line. */
  private final Set<String> unlogged = ConcurrentHashMap.newKeySet();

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
    this.history = history;
    this.clock = clock;
  }

  public QueueLayout layout() {
    return layout;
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
    JournalEntry earlier = journal.waiting(name, version).orElse(null);
    Claim claim = move(name, earlier == null ? unusedIdIn(name) : earlier.id());
    if (claim == null) {
      return Optional.empty();
    }
    ClaimedFile file = null;
    try {
      file = read(claim, version, earlier);
    } finally {
      if (file == null) {
        putBack(claim);
      }
    }
    return Optional.ofNullable(file);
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
    if (unchanged) {
      claims.delete(claim);
    } else if (claim.name().embeddedId().isPresent() || !tryOwnName(claim)) {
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

  /**
   * Returns a file to the queue, and answers under which name. Its entry always moves to a name
   * before the file does, so the file is never seen without it.
   */
  public FileName putBack(Claim claim) throws IOException {
    JournalEntry entry = entryOf(claim);
    String id = entry == null ? claim.id() : entry.id();
    if (entry != null && !entry.name().equals(claim.name())) {
      journal.record(entry.named(claim.name()));
    }
    if (!claim.name().carriesOtherIdThan(id) && tryOwnName(claim)) {
      return claim.name();
    }
    FileName alias = claim.name().aliasFor(id);
    if (entry != null) {
      journal.record(entry.named(alias));
    }
    claims.putBackAs(claim, alias);
    return alias;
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
  public void maintain() throws IOException {
    journal.maintain();
    history.maintain();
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
    return new Spool(layout, lock, others, journal, history, clock);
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

  /** The claim has another id than the entry if another node's attempt came just before it. */
  private @Nullable JournalEntry entryOf(Claim claim) throws IOException {
    Optional<JournalEntry> own = journal.find(claim.id());
    FileVersion version = own.isPresent() ? null : FileVersion.of(claim.path()).orElse(null);
    return (version == null ? own : journal.waiting(claim.name(), version)).orElse(null);
  }

  private @Nullable String unusedIdIn(FileName name) throws IOException {
    String id = name.embeddedId().orElse(null);
    return id == null || journal.find(id).isPresent() ? null : id;
  }

  private @Nullable Claim move(FileName name, @Nullable String id) throws IOException {
    try {
      return claims.claim(name, id).orElse(null);
    } catch (IOException e) {
      claims.checkWritable();
      throw new UnusableFileException(
          "user %s cannot move it (%s): clear the folder's sticky bit or the file's lock"
              .formatted(System.getProperty("user.name"), Disk.cause(e)));
    }
  }

  /** Null unless it is the very file, with the very past, that the caller meant. */
  private @Nullable ClaimedFile read(
      Claim claim, FileVersion version, @Nullable JournalEntry earlier) throws IOException {
    // Another node may have tried the file, or a person retried it, between the look and the claim.
    if (!Objects.equals(earlier, journal.waiting(claim.name(), version).orElse(null))) {
      return null;
    }
    byte[] bytes;
    try {
      if (FileVersion.of(claim.path()).filter(version::equals).isEmpty()) {
        return null;
      }
      bytes = QueueFolder.read(claim.path(), MessageReader.MAX_BYTES);
    } catch (IOException e) {
      throw new UnusableFileException(QueueFolder.cannotRead(e));
    }
    Fingerprint content = Fingerprint.of(version, bytes);
    if (earlier != null && !earlier.content().equals(content)) {
      // It was changed in a way that its size and time do not show.
      journal.record(earlier.outdated());
      return null;
    }
    return new ClaimedFile(claim, ByteBuffer.wrap(bytes), content, earlier, null, null);
  }

  private boolean tryOwnName(Claim claim) throws IOException {
    try {
      return claims.putBack(claim);
    } catch (FileSystemException e) {
      if (claims.isBackAlready(claim)) {
        throw e;
      }
      // No hard links on this file system, or none to this file.
      return false;
    }
  }
}
