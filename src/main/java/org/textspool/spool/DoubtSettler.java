package org.textspool.spool;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.ReceiptLog;
import org.textspool.events.StoredReceipt;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.ReceiptTerms;

/**
 * Makes a message in doubt a sent one, once there is proof that its gateway has it. For the owner
 * of the queue's lock, and one thread at a time.
 *
 * <p>Guarantee: the file is claimed as a worker would claim it, so only one of the two gets it, and
 * from the journal's entry on {@link Recovery} can finish the rest. The proof goes last.
 */
public final class DoubtSettler {
  private static final String REASON = "it was in doubt, and the gateway has confirmed it";

  private final Spool spool;
  private final Doubts doubts;
  private final Recovery.Context context;

  public DoubtSettler(Spool spool, Recovery.Context context) {
    this.spool = spool;
    this.doubts = spool.doubts();
    this.context = context;
  }

  /** Gives the sent files, as they were claimed. One that a worker has is left to a later call. */
  public List<ClaimedFile> settleProven() throws IOException {
    List<ClaimedFile> settled = new ArrayList<>();
    for (String id : doubts.proven()) {
      Doubts.Doubt doubt = doubts.find(id).orElse(null);
      StoredReceipt proof = doubts.proofOf(id).orElse(null);
      if (doubt == null || proof == null) {
        doubts.forget(id);
        continue;
      }
      ClaimedFile file = claim(id);
      if (file == null && requeue(doubt)) {
        file = claim(id);
      }
      if (file != null) {
        settled.add(settle(file, proof));
      } else if (proof.time().plus(ReceiptLog.KEPT).isBefore(spool.now())) {
        // It was dropped, edited or taken away.
        doubts.forget(id);
      }
    }
    return settled;
  }

  private @Nullable ClaimedFile claim(String id) throws IOException {
    JournalEntry entry = spool.journal().find(id).filter(JournalEntry::isWaiting).orElse(null);
    // The name may be a newer message's by now, which must not be disturbed.
    if (entry == null
        || FileVersion.of(entry.name().in(spool.layout().root()))
            .filter(entry.content().version()::equals)
            .isEmpty()) {
      return null;
    }
    ClaimedFile file;
    try {
      file = spool.claim(entry.name(), entry.content().version()).orElse(null);
    } catch (UnusableFileException e) {
      return null;
    }
    if (file != null && (!file.id().equals(id) || file.earlier() == null)) {
      spool.putBack(file.claim());
      return null;
    }
    return file;
  }

  private ClaimedFile settle(ClaimedFile claimed, StoredReceipt proof) throws IOException {
    ClaimedFile file = context.parse(claimed, proof.gateway());
    JournalEntry past = requireNonNull(file.earlier());
    Attempt sent =
        new Attempt(
            Event.SENT,
            spool.now(),
            past.last().execution(),
            proof.gateway(),
            past.last().policy(),
            REASON,
            proof.receipt().gatewayId(),
            new ReceiptTerms(true, Duration.ZERO));
    spool.endAttempt(
        file,
        new JournalEntry(
            file.id(), file.claim().name(), file.content(), past.attempts(), sent, null, null),
        null);
    context.onResult(file, Event.SENT);
    if (!spool.delete(file)) {
      context.notice(Recovery.changedAfterSending(file));
    }
    doubts.forget(file.id());
    return file;
  }

  /** Answers whether the message was among the held or the failed, and is in the queue now. */
  private boolean requeue(Doubts.Doubt doubt) throws IOException {
    for (DeadLetterFolder folder : List.of(spool.layout().held(), spool.layout().failed())) {
      for (FileName name : List.of(doubt.name(), doubt.name().aliasFor(doubt.id()))) {
        ReasonFile why = folder.reason(name).orElse(null);
        if (why != null && why.id().equals(doubt.id()) && requeue(doubt, folder, name, why)) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Under the name that {@code retry} would give it, so that the two cannot cross. Its entry says
   * to hold it, so it cannot be sent from there whatever happens next.
   */
  private boolean requeue(
      Doubts.Doubt doubt, DeadLetterFolder folder, FileName name, ReasonFile why)
      throws IOException {
    Path file = name.in(folder.folder());
    FileVersion version = FileVersion.of(file).orElse(null);
    if (version == null || !Files.isReadable(file)) {
      return false;
    }
    FileName alias = name.aliasFor(doubt.id());
    try {
      Fingerprint content =
          Fingerprint.of(version, QueueFolder.read(file, MessageReader.MAX_BYTES));
      if (!content.sha256().equals(why.sha256())) {
        return false;
      }
      Attempt unsettled =
          new Attempt(
              Event.IN_DOUBT,
              why.time(),
              0,
              doubt.gateway(),
              InDoubtPolicy.HOLD,
              why.reason(),
              null,
              new ReceiptTerms(true, Duration.ofMillis(1)));
      spool
          .journal()
          .recordUnlessOvertaken(
              new JournalEntry(
                  doubt.id(), alias, content, why.attempts(), unsettled, null, doubt.gateway()));
      spool.journal().sync();
      Files.move(file, alias.in(spool.layout().root()), ATOMIC_MOVE);
    } catch (NoSuchFileException e) {
      return false;
    }
    folder.removeReasonOf(name, doubt.id());
    return true;
  }
}
