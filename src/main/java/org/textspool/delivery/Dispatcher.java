package org.textspool.delivery;

import java.time.Duration;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;
import org.textspool.delivery.Candidate.Place;
import org.textspool.message.SendResult;

/**
 * Hands out turns to the workers of one execution, and ends it.
 *
 * <p>A message that must wait for another try goes back to the queue, and its worker goes on with
 * the next one. The batch item that the worker read is still open then, and it is <em>owed</em> a
 * message. Such workers are served first, so every item read ends in exactly one outcome.
 */
final class Dispatcher {
  private static final int A_FEW = 10;
  private static final long DRY_POLL_NANOS = 100_000_000;

  private final Board board;
  private final DrainPolicy policy;
  private final DrySpell drySpell;
  private final Outages outages;
  private int turnsOut;
  private int owed;
  private volatile @Nullable StopReason ending;

  /**
   * A reply in context.
   *
   * @param outage the gateway is failing everyone
   */
  record Hearing(SendResult reply, boolean outage) {}

  Dispatcher(Board board, DrainPolicy policy, DrySpell.Lookout lookout, Outages outages) {
    this.board = board;
    this.policy = policy;
    this.drySpell = new DrySpell(policy, lookout);
    this.outages = outages;
    board.change(() -> board.routes.all().forEach(Gateway::startExecution));
  }

  /** Null if the execution has ended, or the patience has. */
  @Nullable Turn await(boolean isOwed, Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    Condition seat = null;
    board.lock.lock();
    try {
      while (ending == null) {
        long wait = Long.MAX_VALUE;
        if ((seat == null || seat.equals(board.waiting.peekFirst())) && (isOwed || owed == 0)) {
          Choice choice = choose();
          if (choice instanceof Turn turn) {
            return turn;
          }
          wait = ((Choice.Pause) choice).nanos();
        }
        long left = deadline - System.nanoTime();
        if (left <= 0 || ending != null) {
          return null;
        }
        seat = seat == null ? sitDown(isOwed) : seat;
        boolean first = seat.equals(board.waiting.peekFirst());
        long unused = seat.awaitNanos(first ? Math.min(wait, left) : left);
      }
      return null;
    } finally {
      if (seat != null) {
        board.waiting.remove(seat);
        board.wakeFirst();
      }
      board.lock.unlock();
    }
  }

  /** Tells the pacer of a reply, before anything slow is done about it. */
  Hearing hear(Turn turn, Gateway route, SendResult received) {
    board.lock.lock();
    try {
      long now = board.time.nanos();
      boolean lastFew = board.backlog.readyCount() + board.backlog.setAsideCount() < A_FEW;
      SendResult reply = route.observe(turn, received, lastFew, now);
      outages.review(route, reply, policy, now).ifPresent(this::end);
      return new Hearing(reply, route.pacer().isDown());
    } finally {
      board.wakeFirst();
      board.lock.unlock();
    }
  }

  /**
   * Ends a turn.
   *
   * @param next where the message waits now, or null if it is no longer the backlog's concern
   * @param nowOwed the worker's item is still without an outcome
   */
  void finish(Turn turn, @Nullable Place next, boolean nowOwed) {
    board.change(
        () -> {
          Gateway route = turn.route();
          if (route != null) {
            turn.spendPermit(route.pacer()::release);
          }
          board.backlog.giveBack(turn.candidate(), turn.alias(), next, board.time.now());
          turnsOut--;
          owed += nowOwed ? 1 : 0;
        });
  }

  /** An owed worker has a message in hand again. */
  void repaid() {
    board.change(() -> owed--);
  }

  /** A worse ending replaces a better one, so that no failure hides behind a stop. */
  void end(StopReason reason) {
    board.change(
        () -> {
          StopReason earlier = ending;
          if (earlier == null || reason.kind().compareTo(earlier.kind()) > 0) {
            ending = reason;
          }
          board.waiting.forEach(Condition::signal);
        });
  }

  @Nullable StopReason ending() {
    return ending;
  }

  private Choice choose() {
    if (!board.primed) {
      return new Choice.Pause(DRY_POLL_NANOS, false);
    }
    Choice choice = board.selector.choose();
    if (choice instanceof Choice.Pause pause) {
      if (!pause.dry() || turnsOut > 0 || board.backlog.setAsideCount() > 0) {
        return pause;
      }
      if (drySpell.isFinal(board.time.nanos())) {
        end(board.selector.hasDueWork() ? outages.abandonment() : StopReason.DRAINED);
      }
      return new Choice.Pause(Math.min(pause.nanos(), DRY_POLL_NANOS), true);
    }
    turnsOut++;
    drySpell.interrupt();
    return choice;
  }

  private Condition sitDown(boolean isOwed) {
    Condition seat = board.lock.newCondition();
    if (isOwed) {
      board.waiting.addFirst(seat);
    } else {
      board.waiting.addLast(seat);
    }
    return seat;
  }
}
