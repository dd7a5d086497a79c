package org.textspool.settings;

/** A wrong setting. The message is one line that says what to change, and holds no secret. */
public final class SettingsException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SettingsException(String message) {
    super(message);
  }
}
