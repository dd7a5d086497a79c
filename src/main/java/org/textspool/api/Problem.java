package org.textspool.api;

import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import org.textspool.util.JsonText;

/** An error that the caller gets as problem+json (RFC 9457). */
public final class Problem extends RuntimeException {
  public static final String TYPE = "application/problem+json;charset=UTF-8";
  public static final String RETRY_SECONDS = "5";
  private static final long serialVersionUID = 1L;

  private final int status;

  public Problem(int status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  Response toResponse() {
    return Response.status(status)
        .type(TYPE)
        .header(HttpHeaders.RETRY_AFTER, status == 503 ? RETRY_SECONDS : null)
        .entity(toJson())
        .build();
  }

  /** For filters, which answer before any route is chosen. */
  public void sendTo(HttpServletResponse response) throws IOException {
    response.setStatus(status);
    response.setContentType(TYPE);
    if (status == 503) {
      response.setHeader(HttpHeaders.RETRY_AFTER, RETRY_SECONDS);
    }
    response.getWriter().write(toJson());
  }

  public int status() {
    return status;
  }

  public String toJson() {
    Response.Status known = Response.Status.fromStatusCode(status);
    return JsonText.line(
        json ->
            json.write(
                    "title",
                    known != null
                        ? known.getReasonPhrase()
                        : status == 422 ? "Unprocessable Content" : "Error")
                .write("status", status)
                .write("detail", String.valueOf(getMessage())));
  }
}
