package org.textspool.api;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** The root of the REST API. */
@ApplicationPath("api")
public class Api extends Application {
  /** The role that may change anything. */
  public static final String OPERATOR = "textspool-operator";
}
