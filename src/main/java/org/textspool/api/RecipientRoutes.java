package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import org.textspool.app.RecipientService;
import org.textspool.util.BadInputException;

/** All that is stored about one person. */
@Path("recipients/{number}")
@RequestScoped
public class RecipientRoutes {
  @Inject Backend backend;
  @Context SecurityContext caller;

  @GET
  public Response export(@PathParam("number") String number) throws IOException, BadInputException {
    RecipientService recipients = backend.useCases().recipients();
    return Bodies.view(recipients.export(recipients.parse(number)));
  }

  @DELETE
  public Response erase(@PathParam("number") String number) throws IOException, BadInputException {
    RecipientService recipients = backend.useCases().recipients();
    return Bodies.view(
        recipients.erase(recipients.parse(number), caller.getUserPrincipal().getName()));
  }
}
