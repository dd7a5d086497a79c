package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.security.Principal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.textspool.app.DlrService;
import org.textspool.app.Role;
import org.textspool.format.MessageList;
import org.textspool.format.MessageReader;
import org.textspool.hooks.DlrUrl;
import org.textspool.util.BadInputException;

/**
 * Kannel's interface. Any page can make a browser GET it, so only the credentials among its fields
 * count, and never a login that the browser adds.
 */
@Path("sendsms")
@RequestScoped
public class SendsmsRoute {

  @Inject Backend backend;

  @GET
  public Response send(@Context HttpServletRequest request) throws IOException, ServletException {
    // The runtime also routes HEAD here, which link checkers use.
    if (!request.getMethod().equals("GET")) {
      return answer(405, "Use GET or POST");
    }
    return send(SendsmsFields.ofQuery(request.getQueryString()), request);
  }

  @POST
  public Response post(@Context HttpServletRequest request, InputStream body)
      throws IOException, ServletException {
    try {
      return send(
          SendsmsFields.ofPost(request, Bodies.bytes(body, MessageReader.MAX_BYTES)), request);
    } catch (BadInputException e) {
      return answer(400, e.reason());
    }
  }

  private Response send(SendsmsFields query, HttpServletRequest request)
      throws IOException, ServletException {
    Principal user = senderOf(query, request).orElse(null);
    if (user == null) {
      return answer(403, "Authorization failed for sendsms");
    }
    backend.actFor(backend.teamOf(user));
    try {
      List<String> to = query.recipients();
      MessageList list =
          backend.useCases().enqueueing().read(query.members(Instant.now()), to, null);
      DlrUrl asked = query.dlrUrl().orElse(null);
      DlrService calls = backend.useCases().dlrCalls(backend::warnOnce);
      backend
          .useCases()
          .intake()
          .post(
              user.getName(),
              list,
              ids -> {
                if (asked != null) {
                  calls.expect(asked, to, list.messages(), ids);
                }
              });
      String denied =
          Stream.concat(
                  list.bad().stream().map(MessageList.BadRecipient::to),
                  backend.useCases().enqueueing().optedOut(list).stream())
              .collect(Collectors.joining(" "));
      return answer(
          202,
          "0: Accepted for delivery"
              + (denied.isEmpty() ? "" : " Denied receivers are: " + denied));
    } catch (BadInputException e) {
      return answer(400, e.reason() + ", rejected");
    }
  }

  /** Leaves no session behind, whose cookie would be a login for the other routes. */
  private static Optional<Principal> senderOf(SendsmsFields query, HttpServletRequest request)
      throws ServletException {
    if (query.user().isEmpty() || query.password().isEmpty()) {
      return Optional.empty();
    }
    request.logout();
    try {
      request.login(query.user(), query.password());
      boolean maySend =
          request.isUserInRole(Role.SENDER.onServer())
              || request.isUserInRole(Role.OPERATOR.onServer());
      return maySend ? Optional.of(request.getUserPrincipal()) : Optional.empty();
    } catch (ServletException wrongLogin) {
      return Optional.empty();
    } finally {
      request.logout();
      Optional.ofNullable(request.getSession(false)).ifPresent(HttpSession::invalidate);
    }
  }

  private static Response answer(int status, String text) {
    return Response.status(status).type("text/plain;charset=UTF-8").entity(text).build();
  }
}
