package org.textspool.job;

import java.io.IOException;
import org.textspool.spool.Claim;
import org.textspool.util.Disk;
import org.textspool.util.Printable;

/** A sent file stays claimed, and its row says that it has gone. */
final class UndeletableException extends IOException {
  private static final long serialVersionUID = 1L;

  UndeletableException(Claim claim, IOException cause) {
    super(
        Printable.line(
            "%s was sent but cannot be deleted (%s); it will not be sent again. Remove %s by hand"
                .formatted(claim.name(), Disk.cause(cause), claim.path())),
        cause);
  }
}
