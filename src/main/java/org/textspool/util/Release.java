package org.textspool.util;

/** Which release this is. A server gives a WAR's classes no manifest to ask. */
public final class Release {
  public static final String VERSION = "0.2.0";

  private Release() {}
}
