package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import org.textspool.util.BadInputException;

/** The replies that the history has. */
@Path("replies")
@RequestScoped
public class ReplyRoutes {
  @Inject Backend backend;

  @GET
  public Response list(
      @QueryParam("from") @DefaultValue("") String from,
      @QueryParam("limit") @DefaultValue("100") int limit,
      @QueryParam("offset") @DefaultValue("0") int offset)
      throws IOException, BadInputException {
    return Bodies.view(backend.useCases().replies().list(from, Bodies.page(offset, limit)));
  }
}
