package org.textspool.routing;

/** How long a gateway has left all its requests unanswered. Times are monotonic nanoseconds. */
final class HangDetector {
  private static final long LEAST_HANG = 2_000_000_000L;
  private static final int SLOWER_THAN_USUAL = 3;

  private int inFlight;
  private long since;
  private long roundTrip;

  void issued(long now) {
    since = inFlight++ == 0 ? now : since;
  }

  void unused() {
    inFlight--;
  }

  void ended(Ticket ticket, boolean accepted, long now) {
    inFlight--;
    since = now;
    roundTrip = accepted ? now - ticket.permit().issued() : roundTrip;
  }

  boolean isHang(long now) {
    return inFlight > 0 && now - since > Math.max(LEAST_HANG, SLOWER_THAN_USUAL * roundTrip);
  }
}
