package org.textspool.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.MessageEvent;
import org.textspool.format.MessageReader;
import org.textspool.message.Message;
import org.textspool.message.SendResult;
import org.textspool.policy.Validator;
import org.textspool.routing.Gateway;
import org.textspool.spool.Claim;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.UnusableFileException;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/**
 * Puts in doubt what a dead node had in flight, and settles as sent what a gateway has confirmed.
 */
public record DoubtSettler(
    Mover mover, OutcomeRecorder outcomes, Validator validator, RunStats stats, Clock clock)
    implements Recovery.InFlight {
  private static final SendResult LOST_IN_FLIGHT =
      new SendResult.InDoubt("the run ended while the request was in flight", true);

  @Override
  public MessageRow lose(MessageRow leaving, Path file) throws IOException {
    Instant now = clock.instant();
    Message written = read(leaving, file);
    RetryPolicy.Decision decision =
        RetryPolicy.afterCrash(leaving.past(), LOST_IN_FLIGHT.reason(), now);
    MessageRow row =
        mover
            .database()
            .write(
                Database.Durability.SYNCED,
                tx -> {
                  mover.member().showLife(tx);
                  MessageRow stored = new Messages(tx).find(leaving.id()).orElse(leaving);
                  // A node that was only frozen may have recorded the reply since.
                  return stored.state() != MessageRow.State.SENDING
                      ? stored
                      : outcomes.end(
                          tx,
                          leaving,
                          LOST_IN_FLIGHT,
                          decision,
                          written,
                          kind -> event(kind, leaving, written));
                });
    if (row.past().attempts().inDoubt() > leaving.past().attempts().inDoubt()) {
      stats.add(MessageReport.of(MessageReport.IN_DOUBT, row, LOST_IN_FLIGHT.reason()));
    }
    if (row.state() == MessageRow.State.HELD) {
      stats.count(Outcome.HELD, row);
    }
    return row;
  }

  /** Each file is claimed as a worker would claim it, so only one of the two gets it. */
  public synchronized void settleConfirmed() throws IOException {
    for (MessageRow seen : mover.database().read(tx -> new Messages(tx).confirmed())) {
      Claim claim;
      try {
        claim = mover.fetch(seen).orElse(null);
      } catch (UnusableFileException e) {
        continue;
      }
      if (claim != null) {
        settle(seen, claim);
      }
    }
  }

  private void settle(MessageRow seen, Claim claim) throws IOException {
    MessageEvent sent = event(Event.SENT, seen, read(seen, claim.path()));
    String node = mover.member().token();
    Optional<MessageRow> row =
        mover
            .database()
            .write(
                Database.Durability.SYNCED,
                tx -> {
                  mover.member().showLife(tx);
                  MessageRow stored = new Messages(tx).find(seen.id()).orElse(null);
                  return stored == null || stored.node() != null
                      ? Optional.empty()
                      : Optional.of(outcomes.confirmed(tx, stored.inHandOf(node), sent));
                });
    if (row.isPresent()) {
      stats.countSettled(seen.id());
      mover.finish(List.of(new Mover.Move(row.get(), claim)));
    } else {
      mover.giveBack(claim, node);
    }
  }

  private MessageEvent event(Event kind, MessageRow row, @Nullable Message written) {
    if (written == null) {
      return row.event(kind, clock.instant(), null, null);
    }
    Message message = written.fitted(row.past().attempts().fit());
    Gateway used = validator.gateways().named(requireNonNull(row.past().last()).gateway());
    String sender = used == null ? message.from() : used.transport().sender(message).orElse(null);
    return row.event(kind, clock.instant(), message, sender);
  }

  /** Null if it cannot be read under today's settings, which only costs the history some detail. */
  private @Nullable Message read(MessageRow row, Path file) {
    try {
      byte[] content = QueueFolder.read(file, MessageReader.MAX_BYTES);
      return Sha256.hex(content).equals(row.file().sha256())
          ? validator.reader().read(row.file().name().original().toString(), content)
          : null;
    } catch (IOException | BadInputException e) {
      return null;
    }
  }
}
