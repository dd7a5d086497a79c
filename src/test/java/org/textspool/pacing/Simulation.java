package org.textspool.pacing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import org.textspool.message.SendResult;

/**
 * One run of a pool against a gateway, on a clock that jumps from one event to the next. A refusal
 * comes back at once and an acceptance after the latency. Every step has jitter, and the run's
 * first requests are slow, as in a new JVM. Each request waits for its attempt's commit, and those
 * of one commit leave together.
 */
final class Simulation {
  static final long SECOND = 1_000_000_000;

  /** The mean seconds from a permit to its departure, and of each way over the network. */
  private static final double STEP = 0.0007;

  /** What the steps add to a worker's round trip. */
  static final double OVERHEAD = 3 * STEP;

  /** The usual seconds that a request waits for its commit while others are being committed. */
  static final double COMMIT_WAIT = 0.003;

  private record Event(long time, long order, Runnable action) {}

  final Pacer pacer;
  final List<Long> arrivals = new ArrayList<>();
  int refused;
  long now;

  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
  private final SimulatedGateway gateway;
  private final Random random;
  private final int workers;
  private final double latency;
  private final List<Permit> uncommitted = new ArrayList<>();
  private boolean committing;
  private long waitedForCommits;
  private long scheduled;
  private long warmAt;
  private long wakeAt = -1;
  private long lastReply;
  private int waiting;
  private int busy;
  private int atGateway;

  Simulation(Rate stated, int workers, double latency, SimulatedGateway gateway, long seed) {
    Limiter limiter = stated == null ? Limiter.UNLIMITED : new EvenLimiter(stated);
    this.pacer = new Pacer(stated, limiter, workers, Duration.ofSeconds(60));
    this.workers = workers;
    this.latency = latency;
    this.gateway = gateway;
    this.random = new Random(seed);
  }

  /** Sends them all, and returns the seconds from the first arrival to the last reply. */
  double send(int messages) {
    int first = arrivals.size();
    if (first == 0) {
      warmAt = now + (long) (random.nextDouble(0.05, 0.35) * SECOND);
    }
    waiting = messages;
    dispatch();
    while (waiting + busy > 0) {
      if (arrivals.size() - first > 2 * messages + 200) {
        throw new AssertionError("most requests are refused");
      }
      Event event = events.remove();
      now = event.time();
      event.action().run();
    }
    return (lastReply - arrivals.get(first)) / 1e9;
  }

  private void dispatch() {
    while (waiting > 0 && busy < workers) {
      Admission answer = pacer.admit(now, 1);
      if (answer instanceof Admission.Wait wait) {
        if (wait.nanos() != Long.MAX_VALUE && now + wait.nanos() != wakeAt) {
          wakeAt = now + wait.nanos();
          after(wait.nanos() + jitter(0.0002), this::dispatch);
        }
        return;
      }
      waiting--;
      busy++;
      uncommitted.add((Permit) answer);
      commit();
    }
  }

  /** The mean seconds for which a worker waited for a commit, and so could not send. */
  double commitWait() {
    return waitedForCommits / 1e9 / arrivals.size();
  }

  /**
   * A request waits for the commit under way and then its own: 1 to 5 ms, unless the disk is busy.
   */
  private void commit() {
    if (committing || uncommitted.isEmpty()) {
      return;
    }
    committing = true;
    List<Permit> batch = List.copyOf(uncommitted);
    uncommitted.clear();
    double seconds = random.nextDouble(0.001, 0.0025) * (random.nextInt(500) == 0 ? 10 : 1);
    after(
        (long) (seconds * SECOND),
        () -> {
          for (Permit permit : batch) {
            waitedForCommits += now - permit.issued();
            after(jitter(STEP), () -> leave(permit));
          }
          committing = false;
          commit();
        });
  }

  private void leave(Permit permit) {
    long delay = pacer.delayBeforeSending(permit, now);
    if (delay > 0) {
      after(delay + jitter(0.0002), () -> leave(permit));
    } else {
      after(Math.max(0, warmAt - now) + jitter(STEP), () -> arrive(permit));
    }
  }

  private void arrive(Permit permit) {
    arrivals.add(now);
    SendResult reply = gateway.answer(now / 1e9, atGateway);
    if (reply instanceof SendResult.Throttled) {

      refused += reply.equals(SimulatedGateway.STRAY) ? 0 : 1;
      after(jitter(STEP), () -> hear(permit, reply));
      return;
    }
    atGateway++;
    after(
        (long) (latency * random.nextDouble(0.9, 1.1) * SECOND),
        () -> {
          atGateway--;
          lastReply = now;
          after(jitter(STEP), () -> hear(permit, reply));
        });
  }

  private void hear(Permit permit, SendResult reply) {
    pacer.finish(permit, now, reply);
    busy--;
    waiting += reply instanceof SendResult.Throttled ? 1 : 0;
    dispatch();
  }

  /** Exponential, so that one step in a thousand takes seven times the mean. */
  private long jitter(double mean) {
    return (long) (-Math.log(1 - random.nextDouble()) * mean * SECOND);
  }

  private void after(long nanos, Runnable action) {
    events.add(new Event(now + nanos, scheduled++, action));
  }
}
