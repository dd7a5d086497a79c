package org.textspool.delivery;

import org.jspecify.annotations.Nullable;
import org.textspool.message.SendResult;
import org.textspool.pacing.Pacer;
import org.textspool.transport.Transport;

/** A gateway, with what this process has learnt of it. The dispatcher's lock guards all state. */
public final class Gateway {
  private final GatewayPlan plan;
  private final Transport gateway;
  private final Pacer pacer;
  private final RejectionStreak streak;
  private long accepted;
  private @Nullable String abandonedFor;

  public Gateway(GatewayPlan plan, Transport gateway, Pacer pacer) {
    this.plan = plan;
    this.gateway = gateway;
    this.pacer = pacer;
    this.streak = new RejectionStreak(plan.maxRejections());
  }

  public GatewayPlan plan() {
    return plan;
  }

  public Transport gateway() {
    return gateway;
  }

  Pacer pacer() {
    return pacer;
  }

  /** The gateway as a sentence names it. */
  String title() {
    return plan.name().equals(GatewayPlan.DEFAULT) ? "the gateway" : "gateway " + plan.name();
  }

  /**
   * Tells the pacer of a reply, and returns what it means in the light of the earlier ones.
   *
   * @param lastFew hardly any other message is left that could show whether the gateway is open
   */
  SendResult observe(Turn turn, SendResult received, boolean lastFew, long now) {
    SendResult reply = streak.review(received);
    Progress progress = turn.candidate().progress();
    boolean ownLimit = false;
    if (reply instanceof SendResult.Accepted) {
      accepted++;
    } else if (reply instanceof SendResult.Throttled) {
      if (progress.throttles > 0) {
        ownLimit = accepted > progress.acceptedAtLastThrottle;
        progress.strikes += ownLimit ? 2 : lastFew && accepted > 0 ? 1 : 0;
      }
      progress.throttles++;
      progress.acceptedAtLastThrottle = accepted;
    }
    turn.spendPermit(
        ownLimit || reply instanceof SendResult.Fatal
            ? pacer::release
            : permit -> pacer.finish(permit, now, !turn.candidate().tried, reply));
    return reply;
  }

  /** Why this execution no longer uses the gateway. */
  @Nullable String abandonedFor() {
    return abandonedFor;
  }

  void abandon(String reason) {
    abandonedFor = reason;
  }

  void startExecution() {
    abandonedFor = null;
    streak.reset();
  }
}
