package org.textspool.pacing;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Recent requests in order of arrival. */
final class Traffic {
  /**
   * @param time in seconds from now, and so negative
   * @param inFlight the requests in flight when it left, with itself
   * @param refusals zero if it was taken; otherwise it also stands for those refused just after it
   */
  record Request(double time, int cost, int inFlight, int refusals) {
    boolean refused() {
      return refusals > 0;
    }

    Request plusRefusal() {
      return new Request(time, cost, inFlight, refusals + 1);
    }

    int taken() {
      return refused() ? 0 : cost;
    }
  }

  /** Refusals that are no more requests apart than this may have one cause. */
  static final int NEIGHBOURS = 4;

  private static final double MARGIN = 1.02;

  /** Requests that leave within these seconds of each other often arrive in the other order. */
  private static final double OVERTAKING = 0.0015;

  private static final double ONE_ROUND = 0.004;

  private final Request[] requests;
  private final double[] takenBefore;
  private final double[] overtaking;
  private final int[] refusals;
  private final boolean cutOff;

  /**
   * @param cutOff there were earlier requests, which are forgotten
   */
  Traffic(List<Request> requests, boolean cutOff) {
    this.requests = requests.toArray(Request[]::new);
    this.cutOff = cutOff;
    this.refusals =
        IntStream.range(0, requests.size()).filter(i -> requests.get(i).refused()).toArray();
    this.takenBefore = new double[requests.size() + 1];
    for (int i = 0; i < requests.size(); i++) {
      takenBefore[i + 1] = takenBefore[i] + requests.get(i).taken();
    }
    this.overtaking = new double[requests.size()];
    for (int i = 0, after = 0; i < requests.size(); i++) {
      after = firstAfter(requests.get(i).time() + OVERTAKING, after);
      overtaking[i] = takenBetween(i + 1, after);
    }
  }

  int size() {
    return requests.length;
  }

  Request get(int index) {
    return requests[index];
  }

  /** The index of the latest refusal, or -1. */
  int lastRefusal() {
    return refusals.length == 0 ? -1 : refusals[refusals.length - 1];
  }

  /** The indexes of the refusals from the first index up to, but without, the second. */
  int[] refusalsBetween(int from, int to) {
    return Arrays.copyOfRange(
        refusals, placeAmongRefusals(Math.min(from, to)), placeAmongRefusals(to));
  }

  /** Before this time, a request's load may lack requests that are forgotten. */
  double completeAfter() {
    return cutOff
        ? Math.min(requests[0].time() + 1, requests[lastRefusal()].time() - 0.2)
        : Double.NEGATIVE_INFINITY;
  }

  /** The requests that left so soon after the latest refused one that they were of one round. */
  int countJustAfterRefusal() {
    int last = lastRefusal();
    return firstAfter(requests[last].time() + ONE_ROUND, last) - last - 1;
  }

  double justBefore(int index) {
    return requests[index].time() - 1e-6;
  }

  /** Whether anything was taken after this time, and at most a second before the latest refusal. */
  boolean hasTakenSince(double time) {
    double from = Math.max(time, requests[lastRefusal()].time() - 1);
    return Arrays.stream(requests).anyMatch(request -> !request.refused() && request.time() > from);
  }

  /** The first request from the given one on that came after this time, or else the size. */
  int firstAfter(double time, int from) {
    int index = from;
    while (index < requests.length && requests[index].time() <= time) {
      index++;
    }
    return index;
  }

  /** The cost of what was taken from the first index up to, but without, the second. */
  double takenBetween(int from, int to) {
    return takenBefore[to] - takenBefore[from];
  }

  /** The cost of later requests that may have got in ahead of this one. */
  double overtaking(int index) {
    return overtaking[index];
  }

  /** The cost of a request and of what was taken in the second before it. */
  double inSecondUpTo(int index) {
    return takenBetween(firstAfter(requests[index].time() - 1, 0), index) + requests[index].cost();
  }

  double mostInASecond() {
    double most = 0;
    for (int i = 0, first = 0; i < requests.length; i++) {
      first = firstAfter(requests[i].time() - 1, first);
      most = Math.max(most, takenBetween(first, i + 1));
    }
    return most;
  }

  /** The seconds until an even pace can begin without any one second holding more than it. */
  double secondsUntilRoomFor(double perSecond) {
    double wait = 0;
    long count = 0;
    for (int i = requests.length - 1; i >= 0 && count < perSecond; i--) {
      if (!requests[i].refused()) {
        count += requests[i].cost();
        wait = Math.max(wait, requests[i].time() + MARGIN * Math.min(1, count / perSecond));
      }
    }
    return wait;
  }

  private int placeAmongRefusals(int index) {
    int place = Arrays.binarySearch(refusals, index);
    return place < 0 ? -place - 1 : place;
  }
}
