package org.textspool.transport;

import org.apache.http.client.methods.HttpExecutionAware;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.concurrent.Cancellable;
import org.jspecify.annotations.Nullable;

/** One attempt on the wire: whether any of its request has left, and how to cut it off. */
final class RequestContext extends HttpClientContext implements HttpExecutionAware {

  private volatile boolean left;
  private volatile boolean timedOut;
  private volatile @Nullable Cancellable step;

  void markLeft() {
    left = true;
  }

  boolean hasLeft() {
    return left;
  }

  void timeOut() {
    timedOut = true;
    Cancellable current = step;
    if (current != null) {
      current.cancel();
    }
  }

  /** Only the time-out aborts an attempt. */
  @Override
  public boolean isAborted() {
    return timedOut;
  }

  @Override
  public void setCancellable(Cancellable next) {
    step = next;
    if (timedOut) {
      next.cancel();
    }
  }
}
