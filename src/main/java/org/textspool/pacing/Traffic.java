package org.textspool.pacing;

import java.util.Arrays;
import java.util.List;

/**
 * Recent requests in order of arrival, and the load that each made as gateways of various kinds
 * would count it. A load includes the request itself, and of the others only those that were taken.
 */
final class Traffic {
  /**
   * @param time in seconds from now, and so negative
   * @param inFlight the requests in flight when it left, with itself
   */
  record Request(double time, int cost, int inFlight, boolean refused) {
    int taken() {
      return refused ? 0 : cost;
    }
  }

  private static final double MARGIN = 1.02;

  private final Request[] requests;

  Traffic(List<Request> requests) {
    this.requests = requests.toArray(Request[]::new);
  }

  int size() {
    return requests.length;
  }

  Request get(int index) {
    return requests[index];
  }

  /** The index of the latest refusal, or -1. */
  int lastRefusal() {
    int index = requests.length - 1;
    while (index >= 0 && !requests[index].refused()) {
      index--;
    }
    return index;
  }

  /** Whether anything was taken after this time, and at most a second before the latest refusal. */
  boolean hasTakenSince(double time) {
    double from = Math.max(time, requests[lastRefusal()].time() - 1);
    return Arrays.stream(requests).anyMatch(request -> !request.refused() && request.time() > from);
  }

  double mostInASecond() {
    double[] loads = new double[requests.length];
    countSlidingSecond(loads);
    return Arrays.stream(loads).max().orElse(0);
  }

  int mostTakenInFlight() {
    return Arrays.stream(requests)
        .filter(request -> !request.refused())
        .mapToInt(Request::inFlight)
        .max()
        .orElse(0);
  }

  void countInFlight(double[] loads) {
    Arrays.setAll(loads, i -> requests[i].inFlight());
  }

  void countSlidingSecond(double[] loads) {
    int oldest = 0;
    long count = 0;
    for (int i = 0; i < requests.length; i++) {
      while (requests[i].time() - requests[oldest].time() >= 1) {
        count -= requests[oldest++].taken();
      }
      loads[i] = (double) count + requests[i].cost();
      count += requests[i].taken();
      for (int j = oldest - 1; requests[i].refused() && j >= 0 && isAtEdge(j, i); j--) {
        loads[i] += requests[j].taken();
      }
    }
  }

  /** Whether the earlier request is so nearly a second old that it may have caused the refusal. */
  private boolean isAtEdge(int earlier, int refused) {
    return requests[refused].time() - requests[earlier].time() < 1.005;
  }

  /** The count starts anew each second, at the given fraction of it. */
  void countFixedSecond(double phase, double[] loads) {
    double ends = Double.NEGATIVE_INFINITY;
    long count = 0;
    for (int i = 0; i < requests.length; i++) {
      if (requests[i].time() >= ends) {
        ends = Math.floor(requests[i].time() - phase) + phase + 1;
        count = 0;
      }
      loads[i] = (double) count + requests[i].cost();
      count += requests[i].taken();
    }
  }

  /**
   * Counts the tokens missing from a bucket that refills at this rate.
   *
   * @return the most that was taken without the bucket being full in between
   */
  double countBucket(double perSecond, double[] loads) {
    double missing = 0;
    long sinceFull = 0;
    long most = 0;
    for (int i = 0; i < requests.length; i++) {
      missing -= i == 0 ? 0 : perSecond * (requests[i].time() - requests[i - 1].time());
      if (missing <= 0) {
        missing = 0;
        sinceFull = 0;
      }
      loads[i] = missing + requests[i].cost();
      missing += requests[i].taken();
      sinceFull += requests[i].taken();
      most = Math.max(most, sinceFull);
    }
    return (double) most;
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
}
