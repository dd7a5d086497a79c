package org.textspool.message;

/** Declared in sending order. */
public enum Priority {
  HIGH,
  NORMAL,
  LOW
}
