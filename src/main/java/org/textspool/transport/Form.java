package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The fields of a query or a form, in order. */
public final class Form {
  private final StringJoiner fields = new StringJoiner("&");

  /** A null value adds nothing. */
  public Form add(String name, @Nullable Object value) {
    if (value != null) {
      fields.add(name + "=" + escape(value.toString()));
    }
    return this;
  }

  public String appendedTo(String url) {
    return url + (url.contains("?") ? "&" : "?") + this;
  }

  /** A blank becomes %20, which unlike a plus also means a blank in a path. */
  public static String escape(String value) {
    return URLEncoder.encode(value, UTF_8).replace("+", "%20");
  }

  @Override
  public String toString() {
    return fields.toString();
  }
}
