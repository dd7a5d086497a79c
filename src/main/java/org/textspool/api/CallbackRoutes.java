package org.textspool.api;

import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.textspool.app.CallbackService;
import org.textspool.app.CallbackService.Route;
import org.textspool.format.MessageReader;
import org.textspool.transport.Answer;
import org.textspool.util.Bulkhead;

/** Where gateways call. They have no login: each carries its own secret. */
@Path("{gateway}")
@RequestScoped
public class CallbackRoutes {
  /** Apart from the API's, so that no import keeps a list of replies waiting. */
  private static final Bulkhead LARGE = new Bulkhead(1, Duration.ofSeconds(2), "large callbacks");

  @Inject CallbackService callbacks;
  @Inject Backend backend;

  /**
   * Tells {@code textspool check} whether a gateway's calls would reach the queue that it means.
   */
  @GET
  @Path("check")
  public Response check(@QueryParam("queue") @Nullable String fingerprint) throws IOException {
    if (!backend.useCases().fingerprint().equals(fingerprint)) {
      throw new Problem(404, "this server has another queue");
    }
    return Response.noContent().build();
  }

  @GET
  @Path("receipt")
  public Response receiptInQuery(
      @PathParam("gateway") String gateway, @Context HttpServletRequest request) {
    return take(gateway, Route.RECEIPT, request, InputStream.nullInputStream());
  }

  @POST
  @Path("receipt")
  public Response receipt(
      @PathParam("gateway") String gateway, @Context HttpServletRequest request, InputStream body) {
    return take(gateway, Route.RECEIPT, request, body);
  }

  @GET
  @Path("incoming")
  public Response incomingInQuery(
      @PathParam("gateway") String gateway, @Context HttpServletRequest request) {
    return take(gateway, Route.INCOMING, request, InputStream.nullInputStream());
  }

  @POST
  @Path("incoming")
  public Response incoming(
      @PathParam("gateway") String gateway, @Context HttpServletRequest request, InputStream body) {
    return take(gateway, Route.INCOMING, request, body);
  }

  private Response take(String gateway, Route route, HttpServletRequest request, InputStream body) {
    // The runtime also routes HEAD to a GET, and link checkers use it.
    if (request.getMethod().equals("HEAD")) {
      throw new Problem(405, "use GET or POST");
    }
    try (Bulkhead.Slot slot = LARGE.slot()) {
      Answer answer =
          callbacks.take(
              gateway,
              route,
              request.getRequestURL().toString(),
              requireNonNullElse(request.getQueryString(), ""),
              name -> requireNonNullElse(request.getHeader(name), ""),
              slot.past(MessageReader.MAX_BYTES, body));
      return Response.ok(answer.body(), answer.type() + ";charset=UTF-8").build();
    } catch (CallbackService.Refusal refusal) {
      throw new Problem(refusal.status(), String.valueOf(refusal.getMessage()));
    }
  }
}
