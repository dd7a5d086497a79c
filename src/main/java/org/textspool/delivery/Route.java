package org.textspool.delivery;

import org.jspecify.annotations.Nullable;
import org.textspool.gateway.Gateway;
import org.textspool.message.Reply;
import org.textspool.pacing.Pacer;

/** A gateway, with what this process has learnt of it. The dispatcher's lock guards all state. */
public final class Route {
  private final RoutePlan plan;
  private final Gateway gateway;
  private final Pacer pacer;
  private final RejectionStreak streak;
  private long accepted;
  private @Nullable String abandonedFor;

  public Route(RoutePlan plan, Gateway gateway, Pacer pacer) {
    this.plan = plan;
    this.gateway = gateway;
    this.pacer = pacer;
    this.streak = new RejectionStreak(plan.maxRejections());
  }

  public RoutePlan plan() {
    return plan;
  }

  public Gateway gateway() {
    return gateway;
  }

  Pacer pacer() {
    return pacer;
  }

  /** The gateway as a sentence names it. */
  String title() {
    return plan.name().equals(RoutePlan.DEFAULT) ? "the gateway" : "gateway " + plan.name();
  }

  /**
   * Tells the pacer of a reply, and returns what it means in the light of the earlier ones.
   *
   * @param lastFew hardly any other message is left that could show whether the gateway is open
   */
  Reply observe(Turn turn, Reply received, boolean lastFew, long now) {
    Reply reply = streak.review(received);
    Progress progress = turn.candidate().progress();
    boolean ownLimit = false;
    if (reply instanceof Reply.Accepted) {
      accepted++;
    } else if (reply instanceof Reply.Throttled) {
      if (progress.throttles > 0) {
        ownLimit = accepted > progress.acceptedAtLastThrottle;
        progress.strikes += ownLimit ? 2 : lastFew && accepted > 0 ? 1 : 0;
      }
      progress.throttles++;
      progress.acceptedAtLastThrottle = accepted;
    }
    turn.spendPermit(
        ownLimit || reply instanceof Reply.Fatal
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
