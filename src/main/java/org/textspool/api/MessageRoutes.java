package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.textspool.app.Action;
import org.textspool.app.ActionRequest;
import org.textspool.app.MessageRef;
import org.textspool.app.OwnedIds;
import org.textspool.app.Role;
import org.textspool.app.Selection;
import org.textspool.format.JsonElements;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.search.Filter;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

/** List, show, add, retry, hold and drop. */
@Path("messages")
@RequestScoped
public class MessageRoutes {
  /** Room for two thousand messages that are named one by one. */
  private static final int MOST_PICKED_BYTES = 512 * 1024;

  @Inject Backend backend;

  @Context UriInfo uri;
  @Context SecurityContext caller;

  @GET
  public Response list(
      @QueryParam("limit") @DefaultValue("100") int limit,
      @QueryParam("offset") @DefaultValue("0") int offset)
      throws IOException, BadInputException {
    Map<String, List<String>> asked = new HashMap<>(uri.getQueryParameters());
    asked.remove("limit");
    asked.remove("offset");
    return Bodies.view(
        backend.useCases().search().list(selection(asked), Bodies.page(offset, limit), sender()));
  }

  @GET
  @Path("{name}")
  public Response show(@PathParam("name") String name) throws IOException {
    if (sender() == null) {
      return Bodies.view(backend.useCases().show(name));
    }
    checkOwner(name);
    // A sender may not read replies.
    return Bodies.view(backend.useCases().search().show(name));
  }

  @DELETE
  @Path("{name}")
  public Response cancel(@PathParam("name") String id) throws IOException {
    if (!caller.isUserInRole(Role.OPERATOR.onServer())) {
      checkOwner(id);
    }
    if (!id.matches(FileName.ID)) {
      throw new Problem(404, "no message has that id");
    }
    return Bodies.view(
        backend.useCases().actions().cancel(id, caller.getUserPrincipal().getName()));
  }

  @POST
  public Response add(@HeaderParam("Idempotency-Key") @Nullable String key, InputStream body)
      throws IOException, BadInputException {
    String user = caller.getUserPrincipal().getName();
    String answer =
        Bodies.large(
            body,
            bytes -> {
              if (bytes.length > MessageReader.MAX_BYTES && !JsonElements.isArray(bytes)) {
                throw Bodies.tooLarge(MessageReader.MAX_BYTES);
              }
              return backend.useCases().intake().post(user, key, bytes);
            });
    Response.ResponseBuilder created =
        Response.status(Response.Status.CREATED).type(Bodies.TYPE).entity(answer);
    // The answer for several messages may be long, and has no id of its own.
    if (answer.startsWith("{\"id\"")) {
      String id = JsonText.parse(answer).orElseThrow().getString("id");
      created.header("Location", Bodies.location(uri, "messages/" + id));
    }
    return created.build();
  }

  /** Shares its path with {@link #show}, so that a message may be called "retry". */
  @POST
  @Path("{name}")
  public Response act(@PathParam("name") String verb, InputStream body)
      throws IOException, BadInputException {
    Action action =
        Arrays.stream(Action.values())
            .filter(known -> known.label().equals(verb))
            .findFirst()
            .orElseThrow(() -> new Problem(404, "the actions are retry, hold, drop and mark-sent"));
    JsonObject request = Bodies.object(Bodies.bytes(body, MOST_PICKED_BYTES));
    String user = caller.getUserPrincipal().getName();
    if (request.containsKey("messages")) {
      return Bodies.view(backend.useCases().actions().act(action, picks(request), user));
    }
    Map<String, List<String>> asked = new HashMap<>();
    request.forEach((key, value) -> asked.put(key, texts(value)));
    for (String team : asked.getOrDefault("team", List.of())) {
      backend.actFor(TeamAccess.narrowed(backend.team(), team));
    }
    boolean all = List.of("true").equals(asked.remove("all")) || asked.containsKey("team");
    boolean yes = List.of("true").equals(asked.remove("yes"));
    List<String> gateways = action == Action.RETRY ? asked.remove("gateway") : null;
    if (gateways != null && gateways.size() != 1) {
      throw new BadInputException("gateway must be one name");
    }
    String gateway = gateways == null ? null : gateways.get(0);
    // An empty list chooses nothing, and must not be taken for a filter that was left out.
    if (asked.containsValue(List.of())) {
      asked.clear();
      all = false;
    }
    asked.remove("team");
    ActionRequest wish =
        new ActionRequest(action, selection(asked), all, count -> yes, gateway, user);
    return Bodies.view(backend.useCases().actions().act(wish));
  }

  /** The user's name, if it may see only what it has queued. */
  private @Nullable String sender() {
    return Guard.readsAll(caller::isUserInRole) ? null : caller.getUserPrincipal().getName();
  }

  private void checkOwner(String id) {
    if (!OwnedIds.isOwner(caller.getUserPrincipal().getName(), id)) {
      throw new Problem(404, "you have queued no message with that id");
    }
  }

  private static List<MessageRef> picks(JsonObject request) throws BadInputException {
    if (request.size() > 1 || !(request.get("messages") instanceof JsonArray messages)) {
      throw new BadInputException("messages must be an array, with nothing beside it");
    }
    List<MessageRef> picks = new ArrayList<>();
    for (JsonValue message : messages) {
      picks.add(MessageRef.from(message));
    }
    return picks;
  }

  private static List<String> texts(JsonValue value) {
    return value instanceof JsonArray several
        ? several.getValuesAs(Bodies::text)
        : List.of(Bodies.text(value));
  }

  /** A misspelt filter is refused, since ignoring it would widen the choice. */
  private static Selection selection(Map<String, List<String>> asked) throws BadInputException {
    Set<String> known = new TreeSet<>(Filter.OPTIONS);
    known.addAll(List.of("name", "state"));
    if (!known.containsAll(asked.keySet())) {
      throw new BadInputException("the filters are " + known);
    }
    Map<String, String> filters = new HashMap<>();
    asked.forEach(
        (name, values) -> values.stream().findFirst().ifPresent(value -> filters.put(name, value)));
    filters.keySet().retainAll(Filter.OPTIONS);
    return new Selection(
        asked.getOrDefault("name", List.of()),
        Set.copyOf(asked.getOrDefault("state", List.of())),
        filters);
  }
}
