package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.textspool.app.ReplyService;
import org.textspool.app.SearchService;
import org.textspool.app.Selection;
import org.textspool.app.UseCases;
import org.textspool.search.Conversations;
import org.textspool.search.EventStream;
import org.textspool.search.Filter;
import org.textspool.search.UsageReport;
import org.textspool.util.BadInputException;

/** Find, the report, the history, replies, and messages counted by reason. */
@Path("")
@RequestScoped
public class SearchRoutes {
  @Inject Backend backend;
  @Context UriInfo uri;

  @GET
  @Path("find")
  public Response find(
      @QueryParam("limit") @DefaultValue("100") int limit,
      @QueryParam("offset") @DefaultValue("0") int offset)
      throws IOException, BadInputException {
    String query = asked(Set.of("q", "limit", "offset")).getOrDefault("q", "");
    return Bodies.view(backend.useCases().search().find(query, Bodies.page(offset, limit)));
  }

  @GET
  @Path("report")
  public Response report() throws IOException, BadInputException {
    Map<String, String> asked = asked(SearchService.REPORT_OPTIONS, "format", "time-zone");
    String format = asked.getOrDefault("format", "json");
    if (!format.matches("json|csv")) {
      throw new BadInputException("format must be json or csv");
    }
    UsageReport report = backend.useCases().withZone(asked.get("time-zone")).search().report(asked);
    return format.equals("json")
        ? Bodies.view(report)
        : Response.ok(report.toCsv(), "text/csv;charset=UTF-8")
            .header("Content-Disposition", "attachment; filename=\"textspool-report.csv\"")
            .build();
  }

  @GET
  @Path("events")
  public Response events() throws IOException, BadInputException {
    EventStream events = backend.useCases().events(asked(Set.of("since", "until")));
    // Read before the answer begins, so that a database that is away gives an error.
    List<String> first = events.next();
    StreamingOutput body =
        out -> {
          for (List<String> lines = first; !lines.isEmpty(); lines = events.next()) {
            out.write((String.join("\n", lines) + "\n").getBytes(UTF_8));
          }
        };
    return Response.ok(body, "application/x-ndjson;charset=UTF-8").build();
  }

  @GET
  @Path("replies")
  public Response replies(
      @QueryParam("limit") @DefaultValue("100") int limit,
      @QueryParam("offset") @DefaultValue("0") int offset)
      throws IOException, BadInputException {
    UseCases useCases = backend.useCases();
    Conversations.Wanted wanted =
        useCases.wantedReplies(asked(ReplyService.OPTIONS, "limit", "offset"));
    return Bodies.view(useCases.conversations().list(wanted, Bodies.page(offset, limit)));
  }

  @GET
  @Path("reasons")
  public Response reasons(@QueryParam("state") List<String> states)
      throws IOException, BadInputException {
    Map<String, String> filters = asked(Filter.OPTIONS, "state");
    filters.remove("state");
    return Bodies.view(
        backend.useCases().search().reasons(new Selection(List.of(), Set.copyOf(states), filters)));
  }

  /** A misspelt parameter is refused, since ignoring it would answer another question. */
  private Map<String, String> asked(Set<String> options, String... more) throws BadInputException {
    Set<String> known = new TreeSet<>(options);
    known.addAll(List.of(more));
    Map<String, String> asked = new HashMap<>();
    uri.getQueryParameters()
        .forEach((name, values) -> asked.put(name, values.stream().findFirst().orElse("")));
    if (!known.containsAll(asked.keySet())) {
      throw new BadInputException("the parameters are " + known);
    }
    return asked;
  }
}
