package org.textspool.search;

import java.io.IOException;

/** The messages that were asked for would not fit in memory together. */
public final class TooManyMessagesException extends IOException {
  private static final long serialVersionUID = 1L;

  TooManyMessagesException(long bytes) {
    super(
        "those messages come to over "
            + (bytes >> 20)
            + " MiB: ask for fewer, with a filter or a lower limit, or raise -Xmx in JAVA_OPTS");
  }
}
