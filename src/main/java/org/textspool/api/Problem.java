package org.textspool.api;

import jakarta.ws.rs.core.Response;
import org.textspool.util.JsonText;

/** An error that the caller gets as problem+json (RFC 9457). */
public final class Problem extends RuntimeException {
  public static final String TYPE = "application/problem+json;charset=UTF-8";
  private static final long serialVersionUID = 1L;

  private final int status;

  public Problem(Response.Status status, String detail) {
    this(status.getStatusCode(), detail);
  }

  public Problem(int status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  Response toResponse() {
    return Response.status(status).type(TYPE).entity(toJson()).build();
  }

  public int status() {
    return status;
  }

  public String toJson() {
    Response.Status known = Response.Status.fromStatusCode(status);
    return JsonText.line(
        json ->
            json.write("title", known == null ? "Error" : known.getReasonPhrase())
                .write("status", status)
                .write("detail", String.valueOf(getMessage())));
  }
}
