package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.io.InputStream;
import org.textspool.app.Uploads;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

/** Check a sheet, queue it or replace a campaign with it, list the imports, and take one back. */
@Path("imports")
@RequestScoped
public class ImportRoutes {
  @Inject Backend backend;
  @Context UriInfo uri;

  @GET
  public Response list() throws IOException {
    return Bodies.view(backend.useCases().campaigns().list());
  }

  @POST
  @Path("preview")
  public Response preview(InputStream body) throws IOException, BadInputException {
    String answer =
        Bodies.large(
            body,
            Uploads.MOST_BYTES,
            csv -> JsonText.of(uploads().check(csv, uri.getQueryParameters())));
    return Response.ok(answer, Bodies.TYPE).build();
  }

  @POST
  public Response queue(InputStream body, @Context SecurityContext caller)
      throws IOException, BadInputException {
    String user = caller.getUserPrincipal().getName();
    String answer =
        Bodies.large(
            body,
            Uploads.MOST_BYTES,
            csv -> JsonText.of(uploads().queue(csv, uri.getQueryParameters(), user)));
    return Bodies.created(answer);
  }

  @DELETE
  @Path("{id}")
  public Response takeBack(@PathParam("id") String id, @Context SecurityContext caller)
      throws IOException, BadInputException {
    return Bodies.view(
        backend.useCases().actions().takeBack(id, caller.getUserPrincipal().getName()));
  }

  private Uploads uploads() throws BadInputException {
    return backend.useCases().withZone(uri.getQueryParameters().getFirst("time-zone")).uploads();
  }
}
