package org.textspool.transport;

/** A call that lacks the secret or the signature. The message quotes neither. */
public final class ForgedCallException extends Exception {
  private static final long serialVersionUID = 1L;

  ForgedCallException(String reason) {
    super(reason, null, false, false);
  }
}
