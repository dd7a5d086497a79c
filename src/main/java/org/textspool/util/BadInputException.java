package org.textspool.util;

/** A file or a value that makes no message. The text gives the place and the cure, on one line. */
public final class BadInputException extends Exception {
  private static final long serialVersionUID = 1L;

  public BadInputException(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }

  /** The same fault, with the place in front. */
  public BadInputException at(String place) {
    return new BadInputException(place + ": " + reason());
  }

  /** A user's value, made fit to appear in a reason, with nothing in it hidden. */
  public static String quoted(String value) {
    return "'" + Printable.revealed(value, 40) + "'";
  }
}
