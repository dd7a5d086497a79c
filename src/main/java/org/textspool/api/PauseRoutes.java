package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.textspool.app.PauseService;
import org.textspool.util.BadInputException;

/** Pausing and resuming. Each takes its members in the body or in the query. */
@Path("pause")
@RequestScoped
public class PauseRoutes {
  private static final Set<String> MEMBERS = Set.of("gateway", "team", "reason");

  @Inject Backend backend;
  @Context SecurityContext caller;
  @Context UriInfo request;

  @POST
  public Response pause(InputStream body)
      throws IOException, BadInputException, InterruptedException {
    return Bodies.view(backend.useCases().pauses().pause(orderIn(body)));
  }

  @DELETE
  public Response resume(InputStream body) throws IOException, BadInputException {
    PauseService.Order order = orderIn(body);
    PauseService.Result result = backend.useCases().pauses().resume(order);
    if (order.byTeam() && !result.changed() && !result.paused().isEmpty()) {
      throw new Problem(403, "a team can end only a pause that it has set, with the same gateway");
    }
    return Bodies.view(result);
  }

  /** A member that was passed over would pause or resume more than was meant. */
  private PauseService.Order orderIn(InputStream body) throws IOException, BadInputException {
    Map<String, String> given = new HashMap<>();
    for (Map.Entry<String, JsonValue> member : Bodies.object(body).entrySet()) {
      if (member.getValue() instanceof JsonString text) {
        add(given, member.getKey(), text.getString());
      } else if (!member.getValue().equals(JsonValue.NULL)) {
        throw new BadInputException(
            BadInputException.quoted(member.getKey()) + " must be a string");
      }
    }
    for (Map.Entry<String, List<String>> parameter : request.getQueryParameters().entrySet()) {
      for (String value : parameter.getValue()) {
        add(given, parameter.getKey(), value);
      }
    }
    String asked = given.get("team");
    String team = asked == null ? backend.team() : TeamAccess.narrowed(backend.team(), asked);
    return new PauseService.Order(
        given.get("gateway"),
        team.isEmpty() ? null : team,
        given.getOrDefault("reason", ""),
        caller.getUserPrincipal().getName(),
        !backend.teamOf(caller.getUserPrincipal()).isEmpty());
  }

  private static void add(Map<String, String> given, String name, String value)
      throws BadInputException {
    if (!MEMBERS.contains(name) || given.put(name, value) != null) {
      throw new BadInputException("give only gateway, team and reason, and each only once");
    }
  }
}
