package org.textspool.transport;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Learns whether a gateway keeps its connections open. Some close after each reply without saying
 * so, and a request written to such a connection would be in doubt though it never arrived. So no
 * connection is used twice until one has been seen to stay open for a while. Nobody waits for that:
 * one connection is set aside as a sample, and requests meanwhile get new ones.
 */
final class ConnectionReuse implements AutoCloseable {
  private static final long USUAL_PROOF_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long LONG_PROOF_NANOS = TimeUnit.SECONDS.toNanos(2);

  private volatile boolean safe;
  private long proofNanos = USUAL_PROOF_NANOS;
  private @Nullable Socket sample;
  private long sampleIdleSince;

  boolean isSafe() {
    return safe;
  }

  /** Learns from a connection that has had its reply. True if it is kept as the sample. */
  synchronized boolean examine(Socket socket, long idleSince) {
    long now = System.nanoTime();
    if (now - idleSince >= proofNanos) {
      safe = isOpen(socket);
    } else if (sample == null) {
      sample = socket;
      sampleIdleSince = idleSince;
      return true;
    } else if (now - sampleIdleSince >= proofNanos) {
      safe = isOpen(sample);
      close();
    }
    return false;
  }

  /** A connection's second request got no reply, so this gateway may just be slow to close. */
  synchronized void noteFailedReuse() {
    safe = false;
    proofNanos = LONG_PROOF_NANOS;
  }

  @Override
  public synchronized void close() {
    IOUtils.closeQuietly(sample);
    sample = null;
  }

  /** Takes a millisecond. Anything that comes unasked, such as a 408, means the end too. */
  static boolean isOpen(Socket idle) {
    try {
      idle.setSoTimeout(1);
      idle.getInputStream().read();
      return false;
    } catch (IOException e) {
      return e instanceof SocketTimeoutException;
    }
  }
}
