package org.textspool.testing;

import java.util.ArrayDeque;
import java.util.Deque;

/** A gateway's limit over a sliding second, which a test may change. */
public final class RateGate implements FakeGateway.Script {
  private final Deque<Long> admitted = new ArrayDeque<>();
  private final long latencyMillis;
  private int perSecond;
  private int refused;

  public RateGate(int perSecond, long latencyMillis) {
    this.perSecond = perSecond;
    this.latencyMillis = latencyMillis;
  }

  public synchronized void setLimit(int limit) {
    perSecond = limit;
  }

  public synchronized int refused() {
    return refused;
  }

  @Override
  public FakeGateway.Response answer(FakeGateway.Seen request) throws InterruptedException {
    return admit()
        ? FakeGateway.Response.okAfter(latencyMillis)
        : FakeGateway.Response.of(429, "slow down").with("Retry-After", "1");
  }

  private synchronized boolean admit() {
    long now = System.nanoTime();
    while (!admitted.isEmpty() && now - admitted.getFirst() >= 1_000_000_000) {
      admitted.removeFirst();
    }
    if (admitted.size() >= perSecond) {
      refused++;
      return false;
    }
    return admitted.add(now);
  }
}
