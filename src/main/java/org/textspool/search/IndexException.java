package org.textspool.search;

import java.io.IOException;
import java.sql.SQLException;
import org.sqlite.SQLiteErrorCode;

/** The index cannot answer. The queue itself may be sound. */
final class IndexException extends IOException {
  private static final long serialVersionUID = 1L;
  private static final int PRIMARY_CODE = 0xff;

  IndexException(Exception cause) {
    super(cause.getMessage(), cause);
  }

  /** Whether a new file would help, as it would not with a full disk or a busy writer. */
  boolean isDamage() {
    return getCause() instanceof SQLException failure
        && switch (SQLiteErrorCode.getErrorCode(failure.getErrorCode() & PRIMARY_CODE)) {
          case SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR, SQLITE_CONSTRAINT -> true;
          default -> false;
        };
  }
}
