package org.textspool.sandbox;

import jakarta.json.stream.JsonGenerator;
import java.util.ArrayDeque;
import java.util.Deque;
import org.textspool.pacing.Rate;

/** Decides each request's fate, and counts. */
final class SandboxRules {
  private final Behaviour behaviour;
  private final Deque<Long> admitted = new ArrayDeque<>();
  private long requests;
  private long accepted;
  private long throttled;
  private int inFlight;
  private int mostInFlight;

  /** A reply. Status 0 cuts the connection instead. */
  record Ruling(int status, String body) {
    boolean isThrottled() {
      return status == 429 || status == 503;
    }
  }

  SandboxRules(Behaviour behaviour) {
    this.behaviour = behaviour;
  }

  /** Unless it is throttled, the request is in flight until {@link #leave}. */
  synchronized Ruling enter(String to, String text, long now) {
    requests++;
    if (behaviour.capacity() > 0 && inFlight >= behaviour.capacity()) {
      throttled++;
      return new Ruling(503, "too many requests at once");
    }
    if (isOverRate(now)) {
      throttled++;
      return new Ruling(429, "too many requests");
    }
    mostInFlight = Math.max(mostInFlight, ++inFlight);
    if (to.isEmpty() || text.isEmpty()) {
      return new Ruling(400, "to and text are required");
    } else if (to.equals(Behaviour.UNKNOWN_NUMBER)) {
      return new Ruling(400, "this number does not exist");
    } else if (to.equals(Behaviour.TROUBLED_NUMBER)) {
      return new Ruling(408, "the carrier did not answer in time");
    } else if (behaviour.random().nextDouble() < behaviour.failShare()) {
      return new Ruling(500, "internal error");
    }
    accepted++;
    return new Ruling(
        behaviour.random().nextDouble() < behaviour.dropShare() ? 0 : 200,
        "{\"id\":\"sandbox-" + accepted + "\"}");
  }

  synchronized void leave() {
    inFlight--;
  }

  synchronized void writeTo(JsonGenerator json) {
    json.write("requests", requests)
        .write("accepted", accepted)
        .write("throttled", throttled)
        .write("mostInFlight", mostInFlight);
  }

  private boolean isOverRate(long now) {
    Rate rate = behaviour.rate();
    if (rate == null) {
      return false;
    }
    while (!admitted.isEmpty() && now - admitted.getFirst() >= rate.per().toNanos()) {
      admitted.removeFirst();
    }
    return admitted.size() >= rate.count() || !admitted.add(now);
  }
}
