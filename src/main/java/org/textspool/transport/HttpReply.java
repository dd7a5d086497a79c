package org.textspool.transport;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A gateway's HTTP reply. */
public final class HttpReply {

  private final int status;
  private final String body;
  private final boolean whole;
  private final @Nullable Duration retryAfter;
  private @Nullable JsonBody json;

  /**
   * @param whole false if the body was cut off by the gateway, the time-out or the size limit
   */
  HttpReply(int status, String body, boolean whole, @Nullable Duration retryAfter) {
    this.status = status;
    this.body = body.strip();
    this.whole = whole;
    this.retryAfter = retryAfter;
  }

  public int status() {
    return status;
  }

  public boolean isSuccess() {
    return status / 100 == 2;
  }

  public String body() {
    return body;
  }

  public boolean isWhole() {
    return whole;
  }

  public @Nullable Duration retryAfter() {
    return retryAfter;
  }

  /**
   * The value at a JSON pointer such as {@code /messages/0/status}, as text; empty if there is
   * none.
   */
  public String at(String pointer) {
    return json().at(pointer);
  }

  /** The length of the array at a JSON pointer, or 0 if there is none. */
  public int lengthAt(String pointer) {
    return json().each(pointer).size();
  }

  /** The values at these paths as a reason, or the whole body if it has none of them. */
  public String describe(String... paths) {
    String found = json().joined(paths);
    String said = found.isEmpty() ? body : found;
    return "HTTP " + status + (said.isEmpty() ? "" : ": " + said);
  }

  JsonBody json() {
    if (json == null) {
      json = JsonBody.of(body);
    }
    return json;
  }
}
