package org.textspool.pacing;

import java.time.Duration;
import java.util.Random;
import java.util.SplittableRandom;
import org.textspool.pacing.Family.Outcome;

/** A gateway, a pool and a queue, drawn at random, with the least time that they allow. */
final class Case {
  private final Random random;
  private final boolean retryAfter;
  private final int limit;
  private final double latency;
  private int workers;
  private int messages;
  private double idealSeconds;
  private boolean limitedByPlaces;
  private SimulatedGateway gateway = SimulatedGateway.UNLIMITED;
  private String description = "no limit";

  Case(long seed, boolean retryAfter) {
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.retryAfter = retryAfter;
    this.limit = (int) Math.round(between(3, 500));
    this.latency = between(0.005, 0.3);
    this.workers = (int) Math.round(between(4, 128));
  }

  Case sliding() {
    sizeFor(limit, 1);
    return against(SimulatedGateway.sliding(time -> limit, 1, retryAfter), "sliding " + limit);
  }

  Case fixed() {
    sizeFor(limit, 1);
    idealSeconds -= 1;
    double phase = random.nextDouble();
    return against(SimulatedGateway.fixed(limit, 1, phase, retryAfter), "fixed " + limit);
  }

  Case bucket() {
    sizeFor(limit, 1);
    int burst = (int) Math.max(2, limit * between(0.1, 5));
    messages += burst;
    return against(
        SimulatedGateway.bucket(limit, burst, retryAfter), "bucket " + limit + " burst " + burst);
  }

  Case anyRate() {
    return switch (random.nextInt(3)) {
      case 0 -> sliding();
      case 1 -> fixed();
      default -> bucket();
    };
  }

  /** Two minutes or more, in the middle third of which the limit moves by a factor of up to 3. */
  Case moving(boolean up) {
    int other = Math.max(limit + 1, (int) (limit * between(1.2, 3)));
    int before = up ? limit : other;
    int after = up ? other : limit;
    sizeFor(other, 1);
    idealSeconds = Math.max(120, 1000.0 / limit);
    double moves = idealSeconds * random.nextDouble(1, 2) / 3;
    messages = (int) (before * moves + after * (idealSeconds - moves));
    return against(
        SimulatedGateway.sliding(time -> time < moves ? before : after, 1, retryAfter),
        "sliding " + before + " then " + after);
  }

  Case minuteQuota() {
    int perSecond = Math.min(limit, 100);
    sizeFor(perSecond, 10);
    int quota = 60 * perSecond;
    return random.nextBoolean()
        ? against(SimulatedGateway.sliding(time -> quota, 60, retryAfter), quota + " sliding")
        : against(
            SimulatedGateway.fixed(quota, 60, random.nextDouble(), retryAfter), quota + " fixed");
  }

  /** A window of a tenth of a second to ten seconds, which the pacer has no rule for. */
  Case otherWindow() {
    double window = between(0.1, 10);
    int count = (int) Math.ceil(limit * window);
    sizeFor((int) Math.ceil(count / window), (int) Math.ceil(window));
    idealSeconds = messages * window / count;
    return against(
        SimulatedGateway.sliding(time -> count, window, retryAfter),
        "%d in %.2f s".formatted(count, window));
  }

  Case inFlight() {
    int places = (int) between(1, workers);
    sizeForPlaces(places);
    return against(SimulatedGateway.capacity(places, retryAfter), places + " in flight");
  }

  /** A sliding second, and from half to twice the requests in flight that it needs. */
  Case rateAndInFlight() {
    sliding();
    double roundTrip = latency + Simulation.OVERHEAD;
    int places = (int) Math.ceil(limit * roundTrip * between(0.5, 2));
    idealSeconds = Math.max(idealSeconds, messages * roundTrip / places);
    SimulatedGateway rate = gateway;
    SimulatedGateway full = SimulatedGateway.capacity(places, retryAfter);
    return against(
        (seconds, inFlight) -> (inFlight < places ? rate : full).answer(seconds, inFlight),
        description + " and " + places + " in flight");
  }

  Case unlimited() {
    sizeForPlaces(workers);
    return this;
  }

  Case withStrays() {
    return against(gateway.withStrays(random), description);
  }

  Outcome stated() {
    sliding();
    return measure(simulation(new Rate(limit, Duration.ofSeconds(1))));
  }

  Outcome run() {
    return measure(simulation(null));
  }

  /** Measures a run that starts a minute after the end of another, from what that one learnt. */
  Outcome runAgain() {
    Simulation first = simulation(null);
    first.send(messages);
    Simulation second = simulation(null);
    second.now = first.now + 60 * Simulation.SECOND;
    second.pacer.resume(first.pacer.learnt());
    return measure(second);
  }

  private Simulation simulation(Rate stated) {
    return new Simulation(stated, workers, latency, gateway, random.nextLong());
  }

  private Outcome measure(Simulation pool) {
    double seconds = pool.send(messages);
    double workersNeed = messages * (latency + Simulation.OVERHEAD + pool.commitWait()) / workers;
    return new Outcome(
        Math.max(idealSeconds, limitedByPlaces ? workersNeed : 0) / seconds,
        (double) pool.refused / pool.arrivals.size(),
        "%s, %.0f ms, %d workers, %d messages"
            .formatted(description, latency * 1000, workers, messages));
  }

  private Case against(SimulatedGateway rules, String words) {
    gateway = rules;
    description = words;
    return this;
  }

  /** Enough workers to exceed the rate, and a queue for 30 to 45 s times the stretch. */
  private void sizeFor(int perSecond, int stretch) {
    double roundTrip = latency + Simulation.OVERHEAD + Simulation.COMMIT_WAIT;
    int needed = (int) Math.ceil(1.25 * perSecond * roundTrip) + 1;
    workers = Math.max(workers, needed);
    messages = (int) Math.max(500, perSecond * stretch * random.nextDouble(30, 45));
    idealSeconds = (double) messages / perSecond;
  }

  private void sizeForPlaces(int places) {
    limitedByPlaces = true;
    double perSecond = places / (latency + Simulation.OVERHEAD);
    messages = (int) Math.max(500, perSecond * 30);
    idealSeconds = messages / perSecond;
  }

  /** Every magnitude is equally likely. */
  private double between(double least, double most) {
    return least * Math.pow(most / least, random.nextDouble());
  }
}
