package org.textspool.delivery;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.delivery.Candidate.Place;
import org.textspool.util.Disk;

/**
 * One partition's side of a drain, in the steps of a chunk: take, send, delete. A fault of the disk
 * ends the drain and is not thrown, so that every partition still records what it has in flight.
 */
public final class Worker implements AutoCloseable {
  /** The longest that a worker waits with sent files undeleted, or without looking for a stop. */
  private static final Duration SHORT_WAIT = Duration.ofMillis(500);

  private final int number;
  private final Drain drain;
  private final Dispatcher dispatcher;
  private final Set<Parcel> undeleted = new LinkedHashSet<>();

  /** From the permit to the outcome. */
  private @Nullable Turn turn;

  /**
   * How an item ended.
   *
   * @param parcel the message that it ended with, which after a retry is not the one first taken
   */
  public record Delivery(Outcome outcome, Parcel parcel, String reason) {}

  Worker(int number, Drain drain) {
    this.number = number;
    this.drain = drain;
    this.dispatcher = drain.dispatcher();
  }

  /** Waits a moment for the next permit, and answers whether {@link #take} would be quick. */
  public boolean awaitTurnBriefly() {
    return awaitBriefly(false);
  }

  /** Waits for the next permit, however long, with no message in hand. */
  public void awaitTurn() {
    await(false);
  }

  /** Null once the drain has ended. */
  public @Nullable Parcel take() {
    return take(false);
  }

  /**
   * Works until some message has an outcome. One that a stop or a failure cuts short is deferred.
   */
  public Delivery send(Parcel first) {
    Delivery delivery = attempt(first);
    while (delivery.outcome() == Outcome.AGAIN) {
      Parcel next = take(true);
      dispatcher.repaid();
      if (next == null) {
        StopReason ending = dispatcher.ending();
        if (ending != null && ending.kind() == StopReason.Kind.STOPPED) {
          drain.tally().count(Outcome.DEFERRED, delivery.parcel(), delivery.reason());
        }
        return new Delivery(Outcome.DEFERRED, delivery.parcel(), delivery.reason());
      }
      delivery = attempt(next);
    }
    return delivery;
  }

  /** Does nothing if a long wait has had the file deleted already. */
  public void delete(Parcel sent) {
    if (!undeleted.remove(sent)) {
      return;
    }
    try {
      if (!drain.courier().books().deleteSent(sent.claim, sent.content)) {
        drain.tally().notice(Recovery.CHANGED_AFTER_SENDING);
      }
    } catch (IOException e) {
      dispatcher.end(StopReason.failed(Recovery.undeletable(sent.claim, e)));
    }
  }

  /** A worker that leaves before the end was stopped by the runtime, and takes the others along. */
  @Override
  public void close() {
    if (dispatcher.ending() == null) {
      dispatcher.end(StopReason.STOPPED);
    }
    finishTurn(null, false);
    deleteAll();
  }

  private @Nullable Parcel take(boolean owed) {
    while (true) {
      await(owed);
      if (turn == null || dispatcher.ending() != null) {
        finishTurn(Place.READY, false);
        return null;
      }
      try {
        Intake.Result result = drain.intake().open(turn);
        if (result.parcel() != null) {
          return result.parcel();
        }
        finishTurn(result.next(), false);
      } catch (IOException e) {
        dispatcher.end(StopReason.after(e));
        finishTurn(null, false);
      } catch (RuntimeException | Error e) {
        dispatcher.end(Drain.crashed(e));
        throw e;
      }
    }
  }

  private Delivery attempt(Parcel parcel) {
    Candidate candidate = parcel.turn.candidate();
    Tally tally = drain.tally();
    int sequence = tally.start(number, candidate.progress(), parcel.addressee());
    Courier.Result result;
    try {
      result = drain.courier().deliver(parcel);
      tally.count(result.outcome(), parcel, result.reason());
    } catch (IOException e) {
      dispatcher.end(StopReason.after(e));
      result = new Courier.Result(Outcome.DEFERRED, Disk.describe(e), null);
    } catch (RuntimeException | Error e) {
      dispatcher.end(Drain.crashed(e));
      throw e;
    }
    tally.end(number, sequence, parcel.addressee(), result.outcome(), result.reason());
    if (result.outcome() == Outcome.SENT) {
      undeleted.add(parcel);
    } else if (result.outcome() == Outcome.DEFERRED) {
      candidate.forgetProgress();
      if (drain.policy().mode() == Mode.ONCE) {
        candidate.dueAt = Instant.MAX;
      }
    }
    finishTurn(result.next(), result.outcome() == Outcome.AGAIN);
    return new Delivery(result.outcome(), parcel, result.reason());
  }

  private void await(boolean owed) {
    while (!awaitBriefly(owed)) {
      deleteAll();
    }
  }

  private boolean awaitBriefly(boolean owed) {
    drain.lookForStop();
    if (turn == null) {
      try {
        turn = dispatcher.await(owed, SHORT_WAIT);
      } catch (InterruptedException e) {
        dispatcher.end(StopReason.STOPPED);
        Thread.currentThread().interrupt();
      }
    }
    return turn != null || dispatcher.ending() != null;
  }

  private void finishTurn(@Nullable Place next, boolean nowOwed) {
    if (turn != null) {
      dispatcher.finish(turn, next, nowOwed);
      turn = null;
    }
  }

  private void deleteAll() {
    List.copyOf(undeleted).forEach(this::delete);
  }
}
