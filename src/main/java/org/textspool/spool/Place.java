package org.textspool.spool;

import java.nio.file.Path;
import java.util.Locale;

/** A folder in which a message's file can rest. */
public enum Place {
  QUEUE,
  FAILED,
  HELD;

  private final String label = name().toLowerCase(Locale.ROOT);

  public String label() {
    return label;
  }

  public Path in(QueueLayout layout) {
    return this == QUEUE ? layout.root() : layout.root().resolve(label);
  }
}
