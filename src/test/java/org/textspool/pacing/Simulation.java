package org.textspool.pacing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import org.textspool.message.SendResult;

/** A pool and a gateway on a clock that jumps from one event to the next. */
final class Simulation {
  static final long SECOND = 1_000_000_000;
  static final SendResult OK = new SendResult.Accepted(null, null);

  final List<Long> requests = new ArrayList<>();
  final List<Long> accepted = new ArrayList<>();
  final Pacer pacer;
  int refused;
  int inFlight;
  long now;

  private final PriorityQueue<Flight> flights =
      new PriorityQueue<>(Comparator.comparingLong(Flight::lands));

  private final long latency;

  private record Flight(long lands, Permit permit, SendResult reply) {}

  Simulation(Rate rate, int workers, int latencyMillis) {
    pacer =
        new Pacer(
            rate,
            rate == null ? Limiter.UNLIMITED : new EvenLimiter(rate),
            workers,
            Duration.ofSeconds(30));
    latency = latencyMillis * 1_000_000L;
  }

  /** Answers as a gateway that lets so many in over a sliding second. */
  SendResult limitedTo(int perSecond, Duration retryAfter) {
    boolean over =
        accepted.size() >= perSecond && now - accepted.get(accepted.size() - perSecond) < SECOND;
    return over ? new SendResult.Throttled("", retryAfter) : OK;
  }

  /** Sends from an endless backlog, and returns how many were taken meanwhile. */
  int run(int seconds, Supplier<SendResult> gateway) {
    int before = accepted.size();
    long end = now + seconds * SECOND;
    while (now < end) {
      Admission answer = pacer.admit(now, 1);
      if (answer instanceof Permit permit) {
        send(permit, gateway.get());
      } else {
        long wait = Math.min(((Admission.Wait) answer).nanos(), end - now);
        now = flights.isEmpty() ? now + wait : Math.min(now + wait, flights.peek().lands());
        land();
      }
    }
    return accepted.size() - before;
  }

  private void send(Permit permit, SendResult reply) {
    requests.add(now);
    boolean taken = reply.equals(OK);
    if (taken) {
      accepted.add(now);
      inFlight++;
    } else {
      refused++;
    }
    flights.add(new Flight(now + (taken ? latency : 1_000_000), permit, reply));
    now += 100_000;
  }

  private void land() {
    while (!flights.isEmpty() && flights.peek().lands() <= now) {
      Flight flight = flights.remove();
      inFlight -= flight.reply().equals(OK) ? 1 : 0;
      pacer.finish(flight.permit(), now, true, flight.reply());
    }
  }
}
