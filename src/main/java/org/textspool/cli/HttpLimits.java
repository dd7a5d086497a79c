package org.textspool.cli;

import java.time.Duration;

/**
 * What one client, or all together, may ask of the listener.
 *
 * @param connections of those that have no request at work
 * @param bodyBytes of any request; each route has a limit of its own within that
 * @param headers how long a request's line and headers may take to arrive
 * @param body how long its body may take, and how long an answer may wait for its reader
 * @param idle how long a connection may stay without a request
 */
record HttpLimits(
    int connections,
    int headerBytes,
    long bodyBytes,
    Duration headers,
    Duration body,
    Duration idle) {
  static final HttpLimits STATED =
      new HttpLimits(
          1024,
          32 * 1024,
          32L * 1024 * 1024,
          Duration.ofSeconds(10),
          Duration.ofSeconds(30),
          Duration.ofSeconds(60));
}
