package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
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
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.textspool.app.Wiring;
import org.textspool.index.Action;
import org.textspool.index.Filter;
import org.textspool.index.Finder;
import org.textspool.index.Listing;
import org.textspool.index.MessageActions;
import org.textspool.index.QueueIndex;
import org.textspool.message.Message;
import org.textspool.spool.Enqueuer;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueStore;
import org.textspool.spool.StoredMessage;
import org.textspool.util.BadInputException;
import org.textspool.war.ServerSettings;

/** List, show, add, retry, hold and drop. */
@Path("messages")
@RequestScoped
public class MessageRoutes {
  private static final Set<String> FILTERS =
      Set.of("name", "state", "to", "ref", "reason", "since", "older-than");

  @Context UriInfo uri;
  @Context SecurityContext caller;

  private interface Work {
    Response.ResponseBuilder with(Finder finder) throws IOException, BadInputException;
  }

  /** The states {@code sent} and {@code events} read the history. */
  @GET
  public Response list(@QueryParam("limit") @DefaultValue("100") int limit)
      throws IOException, BadInputException {
    Map<String, List<String>> asked = new HashMap<>(uri.getQueryParameters());
    asked.remove("limit");
    List<String> states = asked.getOrDefault("state", List.of());
    return onQueue(
        finder -> {
          Filter filter = filter(asked, finder);
          if (states.equals(List.of("sent")) || states.equals(List.of("events"))) {
            Listing<JsonObject> events =
                finder.events(states.contains("sent"), filter, Bodies.limit(limit));
            return Bodies.json(json -> Finder.writeEvents(json, events));
          }
          Listing<StoredMessage> items =
              finder.items(
                  states(states, EnumSet.allOf(MessageState.class)), filter, Bodies.limit(limit));
          return Bodies.json(json -> Finder.writeItems(json, items));
        });
  }

  @GET
  @Path("{name}")
  public Response show(@PathParam("name") String name) throws IOException, BadInputException {
    return onQueue(
        finder -> {
          Finder.MessageTimeline timeline = finder.timeline(name);
          if (timeline.isEmpty()) {
            throw new Problem(
                Response.Status.NOT_FOUND,
                "no message in the queue or its history has that name or id");
          }
          return Bodies.json(timeline::writeTo);
        });
  }

  /** Takes what a JSON message file holds. */
  @POST
  public Response add(InputStream body) throws IOException, BadInputException {
    Wiring wiring = ServerSettings.wiring();
    Message message = wiring.reader().read("request.json", Bodies.bytes(body));
    String id = new Enqueuer(wiring.layout().root(), wiring.time().clock()).enqueue(message);
    return Bodies.json(json -> Enqueuer.writeReceipt(json, id, message))
        .status(Response.Status.CREATED)
        .location(uri.getBaseUriBuilder().path("messages/" + id).build())
        .build();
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
            .orElseThrow(
                () ->
                    new Problem(Response.Status.NOT_FOUND, "the actions are retry, hold and drop"));
    Map<String, List<String>> asked = new HashMap<>();
    Bodies.object(body)
        .forEach(
            (key, value) ->
                asked.put(
                    key,
                    value instanceof JsonArray several
                        ? several.getValuesAs(Bodies::text)
                        : List.of(Bodies.text(value))));
    boolean all = List.of("true").equals(asked.remove("all"));
    boolean confirmed = List.of("true").equals(asked.remove("yes"));
    if (asked.values().stream().anyMatch(List::isEmpty) || (asked.isEmpty() && !all)) {
      throw new Problem(
          Response.Status.BAD_REQUEST,
          "say which messages: by name, by a filter, or with \"all\": true");
    }
    return onQueue(
        finder -> {
          Filter filter = filter(asked, finder);
          List<StoredMessage> items =
              finder
                  .items(
                      states(asked.getOrDefault("state", List.of()), action.appliesTo()),
                      filter,
                      Integer.MAX_VALUE)
                  .shown();
          Optional<String> missing = filter.firstNameMissingFrom(items);
          if (missing.isPresent()) {
            throw new Problem(
                Response.Status.NOT_FOUND,
                "there is nothing to " + verb + " under the name " + missing.get());
          }
          if (action == Action.DROP && items.size() > 1 && !confirmed) {
            throw new Problem(
                Response.Status.CONFLICT,
                "nothing was dropped; to delete all "
                    + items.size()
                    + " unsent, add \"yes\": true");
          }
          return Bodies.json(
              MessageActions.perform(action, items, finder, caller.getUserPrincipal().getName())
                  ::writeTo);
        });
  }

  private static Response onQueue(Work work) throws IOException, BadInputException {
    Wiring wiring = ServerSettings.wiring();
    try (QueueStore store = wiring.store()) {
      return work.with(
              new Finder(
                  new QueueIndex(store, wiring.reader(), wiring.time().clock()), wiring.history()))
          .build();
    }
  }

  /** A misspelt filter is refused, since ignoring it would widen the choice. */
  private static Filter filter(Map<String, List<String>> asked, Finder finder)
      throws BadInputException {
    if (!FILTERS.containsAll(asked.keySet())) {
      throw new BadInputException("the filters are " + new TreeSet<>(FILTERS));
    }
    QueueIndex survey = finder.survey();
    return Filter.parse(
        asked.getOrDefault("name", List.of()),
        key -> asked.getOrDefault(key, List.of()).stream().findFirst(),
        survey.reader().numbers(),
        survey.clock().instant());
  }

  private static Set<MessageState> states(List<String> labels, Set<MessageState> allowed)
      throws BadInputException {
    Set<MessageState> chosen =
        allowed.stream()
            .filter(state -> labels.contains(state.label()))
            .collect(Collectors.toSet());
    if (chosen.size() < Set.copyOf(labels).size()) {
      throw new BadInputException(
          "state must be among " + allowed.stream().map(MessageState::label).toList());
    }
    return labels.isEmpty() ? allowed : chosen;
  }
}
