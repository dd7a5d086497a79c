package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import org.textspool.util.BadInputException;

/** The hooks that the queue keeps events for. */
@Path("hooks")
@RequestScoped
public class HookRoutes {
  @Inject Backend backend;

  @GET
  public Response list() throws IOException {
    return Bodies.view(backend.useCases().hooksToRead().list());
  }

  @GET
  @Path("{name}")
  public Response show(
      @PathParam("name") String name,
      @QueryParam("limit") @DefaultValue("100") int limit,
      @QueryParam("offset") @DefaultValue("0") int offset)
      throws IOException, BadInputException {
    return Bodies.view(backend.useCases().hooksToRead().show(name, Bodies.page(offset, limit)));
  }

  @POST
  @Path("{name}/resend")
  public Response resend(@PathParam("name") String name) throws IOException {
    return Bodies.view(backend.useCases().hooks().resend(name));
  }

  @POST
  @Path("{name}/clear")
  public Response clear(@PathParam("name") String name) throws IOException {
    return Bodies.view(backend.useCases().hooks().clear(name));
  }

  @DELETE
  @Path("{name}")
  public Response remove(@PathParam("name") String name) throws IOException {
    return Bodies.view(backend.useCases().hooks().remove(name));
  }
}
