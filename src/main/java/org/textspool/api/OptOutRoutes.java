package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Set;
import org.textspool.app.Uploads;
import org.textspool.message.OptOut;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

/** textspool's own opt-out list. */
@Path("opt-outs")
@RequestScoped
public class OptOutRoutes {
  @Inject Backend backend;
  @Context SecurityContext caller;

  @GET
  public Response list(
      @QueryParam("q") @DefaultValue("") String query,
      @QueryParam("limit") @DefaultValue("100") int limit,
      @QueryParam("offset") @DefaultValue("0") int offset)
      throws IOException, BadInputException {
    return Bodies.view(backend.useCases().optOuts().list(query, Bodies.page(offset, limit)));
  }

  @GET
  @Path("all")
  public Response listAll() throws IOException {
    StreamingOutput all = backend.useCases().optOuts()::writeAll;
    return Response.ok(all, Bodies.TYPE).build();
  }

  @POST
  @Path("import")
  public Response addAll(@QueryParam("reason") @DefaultValue("") String reason, InputStream body)
      throws IOException, BadInputException {
    String user = caller.getUserPrincipal().getName();
    String answer =
        Bodies.large(
            body,
            Uploads.MOST_BYTES,
            file ->
                JsonText.of(
                    backend
                        .useCases()
                        .optOuts()
                        .addAll(() -> new ByteArrayInputStream(file), reason, user)));
    return Response.ok(answer, Bodies.TYPE).build();
  }

  @POST
  public Response add(InputStream body) throws IOException, BadInputException {
    JsonObject asked = Bodies.object(body);
    String number = JsonText.text(asked, "number");
    if (number == null || !Set.of("number", "reason").containsAll(asked.keySet())) {
      throw new BadInputException("give number, as a string, and if you like a reason");
    }
    JsonValue reason = asked.getOrDefault("reason", JsonValue.NULL);
    String why = reason.equals(JsonValue.NULL) ? "" : Bodies.text(reason);
    OptOut entry =
        backend.useCases().optOuts().add(number, why, caller.getUserPrincipal().getName());
    // The number may have been listed before, with another team's user and reason.
    return Bodies.created(
        JsonText.of(backend.team().isEmpty() ? entry : Map.of("number", entry.number())));
  }

  @GET
  @Path("review")
  public Response review(
      @QueryParam("limit") @DefaultValue("100") int limit,
      @QueryParam("offset") @DefaultValue("0") int offset)
      throws IOException, BadInputException {
    return Bodies.view(backend.useCases().replies().undecided(Bodies.page(offset, limit)));
  }

  @POST
  @Path("review/{id}/confirm")
  public Response confirm(
      @PathParam("id") String id, @QueryParam("number") @DefaultValue("") String number)
      throws IOException, BadInputException {
    return Bodies.view(
        backend.useCases().optOuts().confirm(id, number, caller.getUserPrincipal().getName()));
  }

  @POST
  @Path("review/{id}/dismiss")
  public Response dismiss(@PathParam("id") String id) throws IOException {
    return Bodies.view(backend.useCases().optOuts().dismiss(id));
  }

  @DELETE
  @Path("{number}")
  public Response remove(@PathParam("number") String number) throws IOException, BadInputException {
    return Bodies.view(
        backend.useCases().optOuts().remove(number, caller.getUserPrincipal().getName()));
  }
}
