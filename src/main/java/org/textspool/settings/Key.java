package org.textspool.settings;

import org.jspecify.annotations.Nullable;

/**
 * A setting's one name, from which its flag, variable, property and job parameter follow.
 *
 * @param label what the value looks like in help, or {@link #SWITCH} for true or false
 */
public record Key(
    String name, String label, @Nullable String fallback, Exposure exposure, String help) {
  public static final String SWITCH = "true|false";

  /** Where a value may appear. */
  public enum Exposure {
    /** Anywhere, stored job parameters included. */
    OPEN,
    /** May hold a secret: a flag, but never a job parameter and never quoted in an error. */
    PRIVATE,
    /** From the environment or the settings file only, since other users can read flags. */
    SECRET
  }

  static Key open(String name, String label, @Nullable String fallback, String help) {
    return new Key(name, label, fallback, Exposure.OPEN, help);
  }

  static Key unstored(String name, String label, String help) {
    return new Key(name, label, null, Exposure.PRIVATE, help);
  }

  static Key secret(String name, String help) {
    return new Key(name, "SECRET", null, Exposure.SECRET, help);
  }

  static Key toggle(String name, String help) {
    return open(name, SWITCH, "false", help);
  }

  public boolean isSwitch() {
    return label.equals(SWITCH);
  }
}
