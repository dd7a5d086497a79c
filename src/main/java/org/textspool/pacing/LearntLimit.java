package org.textspool.pacing;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Limit.Kind;

/**
 * The pace under a limit. It rests just below the limit, and then probes: it rises ever faster, in
 * case the limit has gone up. Only requests that had to wait count, so an idle sender learns
 * nothing.
 */
final class LearntLimit {
  private static final double MARGIN = 0.013;
  private static final double FIRST_RISE = 0.02;
  private static final double LONGEST_REST_SECONDS = 600;
  private static final double LARGEST = 1e6;

  /** Stored by position, counted from one. */
  private static final List<Kind> STORED_KINDS =
      List.of(Kind.SLIDING_SECOND, Kind.FIXED_SECOND, Kind.BUCKET, Kind.QUOTA);

  /** How far the limit is believed. Only a known one is rested under. */
  enum Stage {
    /** One refusal fits many limits, and the quickest way to a second is a steep rise. */
    SEARCH,
    /** It may well be too low, so a probe begins at once. */
    CHECK,
    KNOWN
  }

  private final Limit limit;
  private final Stage stage;
  private double messagesOfRest;
  private double doublings;
  private @Nullable Long last;

  private LearntLimit(Limit limit, Stage stage, double messagesOfRest, double doublings) {
    this.limit = limit;
    this.stage = stage;
    this.messagesOfRest = messagesOfRest;
    this.doublings = doublings;
  }

  static LearntLimit searching(Limit guess) {
    return new LearntLimit(guess, Stage.SEARCH, 0, 1);
  }

  static LearntLimit checking(Limit limit) {
    return new LearntLimit(limit, Stage.CHECK, 0, 2);
  }

  static LearntLimit resting(Limit limit, double messages, double perSecond) {
    return new LearntLimit(
        limit, Stage.KNOWN, Math.min(messages, LONGEST_REST_SECONDS * perSecond), 0);
  }

  Limit limit() {
    return limit;
  }

  Stage stage() {
    return stage;
  }

  boolean isRising() {
    return doublings > 0;
  }

  /** The requests in a second, or in flight, that may go now. */
  double allowed() {
    double rise = (stage == Stage.SEARCH ? 1 : FIRST_RISE) * (Math.pow(2, doublings) - 1);
    return limit.size() * (1 + rise - (limit.isRate() ? MARGIN : 0));
  }

  /** A little lower. A bucket that ran dry in so many seconds also shows by how much. */
  LearntLimit eased(double seconds) {
    double drain = limit.kind() == Kind.BUCKET ? limit.burst() / seconds : 0;
    double rate = 0.99 * limit.size() - Math.min(drain, 0.1 * limit.size());
    double size = limit.isRate() ? rate : Math.max(1, limit.size() - 1);
    return new LearntLimit(
        new Limit(limit.kind(), size, limit.burst()), Stage.KNOWN, messagesOfRest, 0);
  }

  /** The same limit, with its rest cut short. */
  LearntLimit probing() {
    return new LearntLimit(limit, Stage.KNOWN, 0, 2);
  }

  /**
   * The rise doubles in 0.8 s or 5 messages, whichever takes longer, and faster in a search or far
   * up.
   */
  void issued(Permit permit, boolean waited) {
    if (waited && messagesOfRest > 0) {
      messagesOfRest = Math.max(0, messagesOfRest - permit.cost());
    } else if (waited && last != null) {
      double seconds = (permit.issued() - last) / 1e9;
      doublings +=
          stage == Stage.SEARCH || doublings > 5
              ? Math.min(seconds / 0.25, 1)
              : Math.min(seconds / 0.8, 0.2);
    }
    last = permit.issued();
  }

  /** The way to the next probe is kept too, so that many short runs probe as one long run would. */
  void writeTo(Map<String, Double> learnt) {
    if (limit.isRate()) {
      learnt.put("rate", limit.size());
      learnt.put("rateKind", STORED_KINDS.indexOf(limit.kind()) + 1.0);
      learnt.put("burst", limit.burst());
      learnt.put("secondsUntilRateProbe", messagesOfRest / limit.size());
      learnt.put("rateProbeDoublings", doublings);
    } else {
      learnt.put("inFlight", limit.size());
      learnt.put("repliesUntilInFlightProbe", messagesOfRest);
      learnt.put("inFlightProbeDoublings", doublings);
    }
  }

  static @Nullable LearntLimit readRate(Map<String, Double> learnt) {
    double rate = read(learnt, "rate", 1 / 60.0, LARGEST, 0);
    Kind kind = STORED_KINDS.get((int) read(learnt, "rateKind", 1, STORED_KINDS.size(), 1) - 1);
    Limit limit = new Limit(kind, rate, read(learnt, "burst", 0, LARGEST, rate));
    double rest = rate * read(learnt, "secondsUntilRateProbe", 0, LONGEST_REST_SECONDS, 0);
    double doublings = read(learnt, "rateProbeDoublings", 0, 20, 0);
    return rate == 0 ? null : new LearntLimit(limit, Stage.KNOWN, rest, doublings);
  }

  static @Nullable LearntLimit readInFlight(Map<String, Double> learnt) {
    Limit limit = new Limit(Kind.IN_FLIGHT, read(learnt, "inFlight", 1, LARGEST, 0));
    double rest = read(learnt, "repliesUntilInFlightProbe", 0, LARGEST, 0);
    double doublings = read(learnt, "inFlightProbeDoublings", 0, 20, 0);
    return limit.size() == 0 ? null : new LearntLimit(limit, Stage.KNOWN, rest, doublings);
  }

  /** A missing or absurd number counts as not learnt. */
  private static double read(
      Map<String, Double> learnt, String name, double least, double most, double otherwise) {
    Double value = learnt.get(name);
    return value != null && value >= least && value <= most ? value : otherwise;
  }
}
