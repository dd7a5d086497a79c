package org.textspool.transport;

import org.apache.http.client.protocol.HttpClientContext;

/** One attempt on the wire, and whether any of its request has left. */
final class RequestContext extends HttpClientContext {
  private volatile boolean left;
  private volatile boolean timedOut;

  void markLeft() {
    left = true;
  }

  boolean hasLeft() {
    return left;
  }

  void markTimedOut() {
    timedOut = true;
  }

  boolean hasTimedOut() {
    return timedOut;
  }
}
