package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.textspool.util.BadInputException;

/** The webhook of Alertmanager and Grafana. Recipients come from the URL, never from an alert. */
@Path("alerts")
@RequestScoped
public class AlertRoutes {
  @Inject Backend backend;
  @Context SecurityContext caller;

  @POST
  public Response page(@QueryParam("to") List<String> typed, @Context UriInfo uri, InputStream body)
      throws IOException, BadInputException {
    List<String> to =
        typed.stream()
            .flatMap(value -> Arrays.stream(value.split(",", 0)))
            .map(String::strip)
            .filter(value -> !value.isEmpty())
            .toList();
    if (to.isEmpty()) {
      throw new BadInputException("say whom to page: add ?to= with a number or a list's name");
    }
    Map<String, String> options = new HashMap<>();
    uri.getQueryParameters().forEach((name, values) -> options.put(name, values.get(0)));
    options.remove("to");
    String user = caller.getUserPrincipal().getName();
    return Bodies.created(
        Bodies.large(
            body,
            bytes -> backend.useCases().alerts().page(user, Bodies.object(bytes), to, options)));
  }
}
