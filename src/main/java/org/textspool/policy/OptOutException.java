package org.textspool.policy;

import java.io.IOException;
import java.nio.file.Path;
import org.textspool.util.Disk;

/** An opt-out list is unusable. A watcher waits for it to be mended. */
public final class OptOutException extends IOException {
  private static final long serialVersionUID = 1L;

  OptOutException(Path list, IOException cause) {
    super(
        "the opt-out list %s cannot be read, so nothing is sent: %s"
            .formatted(list, Disk.cause(cause)));
  }
}
