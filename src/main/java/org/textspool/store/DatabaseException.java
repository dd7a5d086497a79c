package org.textspool.store;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The database did not do what was asked. The text gives the cause, and the cure if there is one.
 */
public final class DatabaseException extends IOException {
  private static final long serialVersionUID = 1L;

  private final boolean passing;

  private DatabaseException(String message, @Nullable Throwable cause, boolean passing) {
    super(message, cause);
    this.passing = passing;
  }

  static DatabaseException passing(String message, Throwable cause) {
    return new DatabaseException(message, cause, true);
  }

  static DatabaseException lasting(String message, Throwable cause) {
    return new DatabaseException(message, cause, false);
  }

  /**
   * @param finding what is wrong, as a clause that begins with the database's name
   */
  public static DatabaseException damaged(String finding) {
    return new DatabaseException(
        finding
            + ", so nothing is sent. It knows what has gone and who has opted out: restore it from"
            + " a backup, or see \"A damaged database\" in docs/troubleshooting.md",
        null,
        false);
  }

  /** Whether it is away, busy or out of space, so that the same call may work later. */
  public boolean isPassing() {
    return passing;
  }
}
