package org.textspool.routing;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Outage;
import org.textspool.message.SendResult;
import org.textspool.pacing.Admission;
import org.textspool.pacing.Pace;
import org.textspool.pacing.Pacer;
import org.textspool.pacing.Permit;
import org.textspool.transport.Transport;
import org.textspool.util.Durations;
import org.textspool.util.Time;

/**
 * A gateway, with what this process has learnt of its pace and its health. Apart from {@link #plan}
 * and {@link #transport} it is for one thread at a time, which the scheduler sees to.
 */
public final class Gateway {

  /** How late an unused permit may be used. The request after it waits no longer than that. */
  private static final long SPARE_PERMIT_LIFE = 500_000_000;

  /** Lets a watcher outlive a token being replaced or a moment without credit. */
  private static final Duration WATCHERS_PATIENCE = Duration.ofSeconds(5);

  private final GatewayPlan plan;
  private final Transport transport;
  private final Pacer pacer;
  private final Time time;
  private final RejectionStreak rejections;
  private final Deque<Permit> spare = new ArrayDeque<>();
  private final Set<Ticket> probesInFlight = new HashSet<>();
  private final HangDetector hangs = new HangDetector();
  private GatewayHealth health = new GatewayHealth();
  private @Nullable Outage throttled;
  private Instant upSince;
  private boolean resumed;

  /** A ticket, or else how long to wait before asking again. */
  public record Admitted(@Nullable Ticket ticket, long nanos) {}

  /**
   * The gateway as {@code status} shows it.
   *
   * @param quiet how long no request may leave
   */
  public record Snapshot(
      String name,
      Pace pace,
      Duration quiet,
      @Nullable Outage outage,
      Instant upSince,
      Map<String, Double> learnt) {}

  public Gateway(GatewayPlan plan, Transport transport, Pacer pacer, Time time) {
    this.plan = plan;
    this.transport = transport;
    this.pacer = pacer;
    this.time = time;
    this.upSince = time.now();
    this.rejections = new RejectionStreak(plan.maxRejections());
  }

  public GatewayPlan plan() {
    return plan;
  }

  public Transport transport() {
    return transport;
  }

  /** Carries on from an earlier owner of the queue, unless it has learnt for itself since. */
  public void resume(Duration quiet, Map<String, Double> learnt) {
    pacer.holdFor(time.nanos(), quiet.toNanos());
    if (!resumed) {
      pacer.resume(learnt);
    }
    resumed = true;
  }

  /** Forgets its failures, for an execution that is to judge it afresh. */
  public void resetHealth() {
    health = new GatewayHealth();
    rejections.reset();
  }

  /** How long its health keeps every message back: zero, or until a probe is due or has ended. */
  public long waitForAll() {
    return health.isCautious() && !probesInFlight.isEmpty()
        ? Long.MAX_VALUE
        : health.blocksAll() ? health.waitBeforeProbe(time.nanos()) : 0;
  }

  public Admitted admit(Traits message, int segments) {
    long now = time.nanos();
    long wait = Math.max(waitForAll(), health.blocks(message) ? health.waitBeforeProbe(now) : 0);
    if (wait > 0) {
      return new Admitted(null, wait);
    }
    Admission answer = permit(now, plan.cost(segments));
    if (answer instanceof Admission.Wait later) {
      return new Admitted(null, later.nanos());
    }
    Ticket ticket = health.issue((Permit) answer);
    hangs.issued(now);
    if (health.isCautious()) {
      probesInFlight.add(ticket);
    }
    return new Admitted(ticket, 0);
  }

  /** See {@link Pacer#delayBeforeSending}. */
  public long delayBeforeSending(Ticket ticket) {
    return pacer.delayBeforeSending(ticket.permit(), time.nanos());
  }

  /** For a ticket that made no request. A file that was withdrawn then uses up none of the rate. */
  public void giveBack(Ticket ticket) {
    probesInFlight.remove(ticket);
    hangs.unused();
    spare.addLast(ticket.permit());
  }

  /**
   * @param othersLeft whether any other message that passes a test is still to be tried here
   */
  public Assessment onReply(
      Ticket ticket, Traits message, SendResult received, Predicate<Predicate<Traits>> othersLeft) {
    probesInFlight.remove(ticket);
    hangs.ended(ticket, received instanceof SendResult.Accepted, time.nanos());
    boolean wasDown = outage() != null;
    SendResult result = rejections.review(received, message.recipient());
    Blame blame = Blame.MESSAGE;
    if (result instanceof SendResult.Accepted || result instanceof SendResult.Rejected) {
      if (health.answered(message, ticket, result)) {
        pacer.rampUp();
      }
      pacer.finish(ticket.permit(), time.nanos(), result);
    } else {
      blame = health.failed(message, ticket, result, othersLeft, time);
      // Throttling that is about one message or one recipient must not slow the others.
      if (result instanceof SendResult.Throttled
          && blame != Blame.SUSPECT
          && blame != Blame.MESSAGE) {
        pacer.finish(ticket.permit(), time.nanos(), result);
      } else {
        pacer.release(ticket.permit());
      }
      while (!spare.isEmpty()) {
        pacer.release(spare.remove());
      }
    }
    throttled =
        pacer.isDown()
            ? new Outage(throttled == null ? time.now() : throttled.since(), result.reason())
            : null;
    upSince = wasDown ? time.now() : upSince;
    return new Assessment(result, blame, change(wasDown));
  }

  /** Present while the next request should differ from those that failed, with a score for that. */
  public Optional<Comparison> comparison() {
    FailureStreak streak = health.comparison();
    return streak == null ? Optional.empty() : Optional.of(new Comparison(streak, health::blocks));
  }

  /** Whether its requests wait for anything but a free worker. */
  public boolean isPaced() {
    return pacer.isPacing();
  }

  public boolean isHanging() {
    return hangs.isHang(time.nanos());
  }

  public boolean hasJustFailed() {
    return health.hasJustFailed(time.nanos());
  }

  public boolean isDownFor(Traits message) {
    return throttled != null || health.isDownFor(message);
  }

  /** Whether it takes this message at once, as far as its health is concerned. */
  public boolean isOpenTo(Traits message) {
    return throttled == null && !health.blocks(message);
  }

  /** Whether there can be any such message. */
  public boolean isOpen() {
    return throttled == null && !health.blocksAll();
  }

  /**
   * Whether a run that waits only so long for an outage to end has no more hope for the message.
   */
  public boolean isHopelessFor(Traits message, Duration patience) {
    return (health.blocks(message)
            && (health.isRefusing() || health.downFor().compareTo(patience) >= 0))
        || (throttled != null && pacer.troubleFor(time.nanos()).compareTo(patience) >= 0);
  }

  /**
   * Whether it has refused all sorts of messages for long enough that a watcher may give it up. One
   * never does over rejections: each new start would fail as many messages again.
   */
  boolean refusesAccount() {
    return health.isRefusing()
        && !rejections.isTooLong()
        && health.isConclusive()
        && health.downFor().compareTo(WATCHERS_PATIENCE) >= 0;
  }

  /**
   * Whether this recipient keeps failing while others pass, so that its messages should go last.
   */
  public boolean isSuspended(String recipient) {
    return health.isSuspended(recipient, time.nanos());
  }

  /** Why a run gives it up, if it is down. */
  Optional<String> problem() {
    return Optional.ofNullable(outage())
        .map(
            outage ->
                title()
                    + (health.isRefusing()
                        ? " cannot be used: "
                        : " took nothing for "
                            + Durations.format(Duration.between(outage.since(), time.now()))
                            + ": ")
                    + outage.reason());
  }

  public Snapshot snapshot() {
    long now = time.nanos();
    Pace pace =
        outage() == null
            ? pacer.pace()
            : new Pace(pacer.pace().perSecond(), 1, "the gateway takes nothing; probing");
    return new Snapshot(
        plan.name(),
        pace,
        Duration.ofNanos(pacer.quietFor(now)),
        outage(),
        upSince,
        pacer.learnt());
  }

  public @Nullable Outage outage() {
    return health.outage() == null ? throttled : health.outage();
  }

  private Admission permit(long now, int cost) {
    for (Permit unused = spare.poll(); unused != null; unused = spare.poll()) {
      if (now - unused.issued() < SPARE_PERMIT_LIFE && cost <= unused.cost()) {
        return unused;
      }
      pacer.release(unused);
    }
    return pacer.admit(now, cost);
  }

  private @Nullable HealthChange change(boolean wasDown) {
    String news = news(wasDown);
    return news == null ? null : new HealthChange(outage(), news);
  }

  private @Nullable String news(boolean wasDown) {
    Outage outage = outage();
    if (outage == null) {
      return wasDown ? title() + " is back" : null;
    }
    return wasDown
        ? null
        : "%s is down (%s); it will be probed%s"
            .formatted(
                title(),
                outage.reason(),
                plan.fallback() == null
                    ? ""
                    : ", and gateway " + plan.fallback() + " used meanwhile");
  }

  private String title() {
    return plan.name().equals(GatewayPlan.DEFAULT) ? "the gateway" : "gateway " + plan.name();
  }
}
