package org.textspool.app;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** What a user of the API may do. */
public enum Role {
  /** Queues messages, and looks up its own. */
  SENDER,
  /** Sees everything, and changes nothing. */
  READER,
  OPERATOR;

  public static Optional<Role> labelled(String label) {
    return Arrays.stream(values()).filter(role -> role.label().equalsIgnoreCase(label)).findFirst();
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Its name among the roles of a server, which other applications may share. */
  public String onServer() {
    return "textspool-" + label();
  }
}
