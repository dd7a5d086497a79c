package org.textspool.delivery;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Admission;
import org.textspool.pacing.Permit;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.Stores;
import org.textspool.util.Time;

/**
 * Chooses the next message at the moment when a permit for it is there, so that no message is tied
 * to a waiting worker and an urgent one can always overtake. Never waits itself.
 */
final class Selector {
  private final Backlog backlog;
  private final Validator screening;
  private final QueueFolder inbox;
  private final Time time;
  private final boolean shared;
  private int firstLane;

  Selector(Backlog backlog, Validator screening, Stores stores, Time time) {
    this.shared = stores.claims().isShared();
    this.backlog = backlog;
    this.screening = screening;
    this.inbox = stores.inbox();
    this.time = time;
  }

  Choice choose() {
    Instant now = time.now();
    backlog.wake(now);
    long wait = Long.MAX_VALUE;
    boolean dry = true;
    for (Candidate head : heads(now)) {
      if (head.route == null || head.hasExpired(now)) {
        return take(new Turn(head, null, null));
      }
      for (Gateway route : usableFor(head)) {
        Admission answer = route.pacer().admit(time.nanos(), route.plan().cost(head.segments));
        if (answer instanceof Permit permit) {
          return take(new Turn(head, route, permit));
        }
        wait = Math.min(wait, ((Admission.Wait) answer).nanos());
        dry = false;
      }
    }
    return new Choice.Pause(Math.min(wait, untilNextDue(now)), dry);
  }

  boolean hasDueWork() {
    Instant now = time.now();
    backlog.wake(now);
    return !heads(now).isEmpty();
  }

  /** The first of each lane, the most urgent first and otherwise in rotation. */
  private List<Candidate> heads(Instant now) {
    List<Candidate> heads = new ArrayList<>(2);
    List<Lane> lanes = backlog.lanes();
    for (int i = 0; i < lanes.size(); i++) {
      Candidate head = headOf(lanes.get((firstLane + i) % lanes.size()), now);
      if (head != null) {
        heads.add(head);
      }
    }
    if (heads.size() > 1) {
      heads.sort(Comparator.comparing(head -> head.priority));
    }
    return heads;
  }

  private @Nullable Candidate headOf(Lane lane, Instant now) {
    boolean probing = lane.route != null && lane.route.pacer().isDown();
    for (Candidate head = backlog.head(lane, probing);
        head != null;
        head = backlog.head(lane, probing)) {
      Instant opening = screening.rules().nextOpening(now, head.priority);
      if (isWorthALook(head) && !isStillThere(head)) {
        backlog.drop(head);
      } else if (opening.isAfter(now) && head.route != null && !head.hasExpired(now)) {
        backlog.park(head, opening);
      } else {
        return head;
      }
    }
    return null;
  }

  /** Where permits cost nothing and no other node takes files, the claim finds out soon enough. */
  private boolean isWorthALook(Candidate candidate) {
    return shared || candidate.route == null || candidate.route.pacer().isPacing();
  }

  /** Asked before the permit, so that a withdrawn file uses up none of the rate. */
  private boolean isStillThere(Candidate candidate) {
    try {
      return inbox.version(candidate.name).filter(candidate.version::equals).isPresent();
    } catch (IOException e) {
      // The claim will meet the same fault, and can report it.
      return true;
    }
  }

  /** Its own gateway, which keeps getting probes, and then each fallback for one that is out. */
  private List<Gateway> usableFor(Candidate candidate) {
    List<Gateway> usable = new ArrayList<>(1);
    Gateway route = candidate.route;
    while (route != null) {
      boolean abandoned = route.abandonedFor() != null;
      if (!abandoned) {
        usable.add(route);
      }
      boolean out = abandoned || route.pacer().isDown();
      route = out && !candidate.pinned ? screening.routes().fallbackOf(route) : null;
    }
    return usable;
  }

  private Turn take(Turn turn) {
    backlog.take(turn.candidate());
    firstLane = (firstLane + 1) % backlog.lanes().size();
    return turn;
  }

  private long untilNextDue(Instant now) {
    Instant due = backlog.nextDue();
    return due.isAfter(now.plusSeconds(60)) ? Long.MAX_VALUE : Duration.between(now, due).toNanos();
  }
}
