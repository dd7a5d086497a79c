package org.textspool.spool;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.spool.KeyRecord.Owner;
import org.textspool.spool.KeyRecord.State;

/**
 * Decides which of the copies with one {@code dedupKey} and recipient is sent. A message without a
 * key passes, and touches nothing.
 *
 * <p>Guarantee: one copy has the key at a time, and only that copy is given a request. The oldest
 * has it until one is tried. Each verb is one write, and comes before the file is moved or deleted,
 * so a crash leaves a file that still has its key or can take it again.
 */
public final class DedupKeys {
  /** The longest {@code dedup-for}. */
  public static final Duration LONGEST = Duration.ofDays(366);

  private final KeyRecords records;
  private final CopyFinder finder;
  private final Clock clock;

  /** Without {@code dedupFor} it goes by that of the last run. */
  public DedupKeys(Ledger ledger, QueueLayout layout, Clock clock, @Nullable Duration dedupFor) {
    this.records = new KeyRecords(ledger, clock, dedupFor);
    this.finder = new CopyFinder(layout);
    this.clock = clock;
  }

  /** For a copy that is not to go just now. If it is the first, it counts from here on. */
  public KeyCheck reserve(Copy copy) throws IOException {
    return check(copy, false);
  }

  /** For a claimed copy, before each request. */
  public KeyCheck take(Copy copy) throws IOException {
    return check(copy, true);
  }

  public void sent(Copy copy) throws IOException {
    records.update(
        copy.message(),
        old ->
            old == null || owns(copy, old)
                ? record(State.SENT, copy, true, old)
                : old.isOnDisk() ? old.withTextGone(copy.textHash()) : old);
  }

  /**
   * For a copy that is removed unsent for another reason than its key, which is used all the same.
   */
  public void removed(Copy copy) throws IOException {
    records.update(
        copy.message(),
        old -> old != null && owns(copy, old) ? record(State.SENT, copy, true, old) : old);
  }

  /** After a failure. What went before a correction that failed still counts. */
  public void free(Copy copy) throws IOException {
    records.update(
        copy.message(),
        old -> {
          if (old == null || !owns(copy, old)) {
            return old;
          }
          Owner earlier = new Owner("", 0, 0, KeyRecord.TRIED, old.textGone());
          return old.textGone() == 0
              ? null
              : new KeyRecord(State.SENT, earlier, 0, old.time(), old.revision() + 1);
        });
    if (copy.message().dedupKey() != null && copy.id() != null) {
      records.setReleased(copy.id(), false);
    }
  }

  /** Whether a person has asked for this correction, which then goes whatever went before. */
  public boolean isReleased(Copy copy) throws IOException {
    return copy.message().dedupKey() != null && records.isReleased(copy);
  }

  /** For a copy that a person has put into {@code held/}, where it has an id. */
  void held(Copy copy) throws IOException {
    setAside(copy, State.TAKEN);
  }

  void dropped(Copy copy) throws IOException {
    setAside(copy, State.DROPPED);
  }

  /** Undoes a drop that was cut off before the file was deleted. */
  void retried(Copy copy) throws IOException {
    records.update(
        copy.message(),
        old ->
            old != null && old.state() == State.DROPPED && old.owner().id().equals(copy.id())
                ? old.with(State.TAKEN, clock.instant())
                : old);
  }

  /** A correction takes the key at once, so that a first text which still waits does not go too. */
  void release(Copy copy) throws IOException {
    if (copy.message().dedupKey() != null) {
      records.setReleased(requireNonNull(copy.id()), true);
      records.update(copy.message(), old -> record(State.TAKEN, copy, true, old));
    }
  }

  private void setAside(Copy copy, State state) throws IOException {
    records.update(
        copy.message(),
        old -> {
          boolean own = old != null && owns(copy, old);
          return own || old == null || givesWay(old, copy)
              ? record(state, copy, own && wasTried(requireNonNull(old)), old)
              : old;
        });
  }

  private KeyCheck check(Copy copy, boolean taking) throws IOException {
    Message message = copy.message();
    while (message.dedupKey() != null) {
      KeyRecord old = records.find(message);
      boolean own = old != null && owns(copy, old);
      if (old != null && !own && !givesWay(old, copy)) {
        if (old.owner().id().equals(copy.id()) || !records.isReleased(copy)) {
          renew(message, old);
          return refusal(copy, old);
        } else if (!taking) {
          break;
        }
      }
      if (!taking && own && isUpToDate(requireNonNull(old), copy)) {
        break;
      }
      KeyRecord next = record(taking ? State.TAKEN : State.WAITING, copy, taking, old);
      if (records.replace(message, old, next)) {
        undoIfGone(copy, next, old);
        return new KeyCheck.First(own ? 0 : nameOnDisk(old));
      }
    }
    return KeyCheck.FIRST;
  }

  /**
   * A waiting file may have failed or been taken back since it was read, and nobody would free the
   * key again.
   */
  private void undoIfGone(Copy copy, KeyRecord written, @Nullable KeyRecord old)
      throws IOException {
    if (written.state() == State.WAITING
        && FileVersion.of(copy.path()).filter(copy.version()::equals).isEmpty()) {
      records.replace(copy.message(), written, old);
    }
  }

  private static long nameOnDisk(@Nullable KeyRecord record) {
    return record != null && record.isOnDisk() ? record.owner().name() : 0;
  }

  /** A file that waits stays the same message if it is rewritten in place, or renamed. */
  private boolean owns(Copy copy, KeyRecord record) throws IOException {
    Owner owner = record.owner();
    return switch (record.state()) {
      case TAKEN -> owner.id().equals(copy.id());
      case WAITING ->
          owner.name() == Copy.hashOf(copy.name())
              ? owner.id().isEmpty()
                  || owner.id().equals(copy.id())
                  || !finder.hasNamesake(copy, owner.id())
              : owner.queuedAt() == copy.version().modifiedNanos() && owner.inode() == copy.inode();
      case SENT, DROPPED -> false;
    };
  }

  /** Whether the owner, which is another copy, is younger or no longer counts. */
  private boolean givesWay(KeyRecord record, Copy copy) throws IOException {
    Owner owner = record.owner();
    if (!wasTried(record) && copy.version().modifiedNanos() < owner.queuedAt()) {
      return true;
    }
    if (record.state() == State.TAKEN && owner.name() == Copy.hashOf(copy.name())) {
      // The file has a new id: it was replaced or edited, or a crash came before its first attempt.
      return !finder.hasNamesake(copy, owner.id());
    }
    return isOverdue(record) && !(record.isOnDisk() && finder.hasName(owner.name()));
  }

  /** Spares the next duplicate the search for a first copy that has waited for so long. */
  private void renew(Message message, KeyRecord record) throws IOException {
    if (record.isOnDisk() && isOverdue(record)) {
      records.replace(message, record, record.with(record.state(), clock.instant()));
    }
  }

  private boolean isOverdue(KeyRecord record) throws IOException {
    return !record.time().plus(records.span()).isAfter(clock.instant());
  }

  private static boolean wasTried(KeyRecord record) {
    return record.owner().queuedAt() == KeyRecord.TRIED;
  }

  private static boolean isUpToDate(KeyRecord record, Copy copy) {
    Owner owner = record.owner();
    return record.state() == State.TAKEN
        || (owner.queuedAt() == copy.version().modifiedNanos()
            && owner.name() == Copy.hashOf(copy.name())
            && owner.text() == copy.textHash());
  }

  private static KeyCheck refusal(Copy copy, KeyRecord first) {
    boolean wentBefore = copy.textHash() == first.textGone();
    if (!wentBefore && copy.textHash() != first.owner().text()) {
      return new KeyCheck.Correction();
    }
    String fate =
        switch (wentBefore ? State.SENT : first.state()) {
          case SENT -> "was sent";
          case DROPPED -> "was dropped";
          case WAITING, TAKEN -> "is queued already";
        };
    return new KeyCheck.Duplicate("a message with this dedupKey " + fate, first.owner().id());
  }

  private KeyRecord record(State state, Copy copy, boolean tried, @Nullable KeyRecord old)
      throws IOException {
    Owner owner =
        new Owner(
            requireNonNullElse(copy.id(), ""),
            Copy.hashOf(copy.name()),
            state == State.WAITING ? copy.inode() : 0,
            tried ? KeyRecord.TRIED : copy.version().modifiedNanos(),
            copy.textHash());
    Instant sendAt = copy.message().schedule().sendAt();
    Instant now = clock.instant();
    long textGone = 0;
    if (old != null && (old.isOnDisk() || !isOverdue(old))) {
      textGone = old.state() == State.SENT ? old.owner().text() : old.textGone();
    }
    return new KeyRecord(
        state,
        owner,
        textGone,
        sendAt != null && sendAt.isAfter(now) ? sendAt : now,
        old == null ? 0 : old.revision() + 1);
  }
}
