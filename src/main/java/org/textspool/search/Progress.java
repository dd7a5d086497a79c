package org.textspool.search;

import java.io.IOException;

/** Hears how far indexing has come. No lock is held meanwhile, so it may take its time. */
public interface Progress {
  Progress SILENT = (done, unit) -> {};

  void reached(long done, String unit) throws IOException;

  /** The work is over, and an answer follows. */
  default void ended() {}
}
