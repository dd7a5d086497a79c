package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.textspool.app.JobControl;
import org.textspool.job.Execution;

/** Start, list, show, stop and restart. */
@Path("executions")
@RequestScoped
public class ExecutionRoutes {
  @Inject JobControl job;
  @Context UriInfo uri;

  @GET
  public Response list(@QueryParam("limit") @DefaultValue("20") int limit) {
    List<Execution> newest = job.newest(Bodies.limit(limit));
    return Bodies.json(json -> Execution.writeAll(json, newest)).build();
  }

  @POST
  public Response start(InputStream body) throws IOException {
    return created(job.start(parameters(body)));
  }

  @GET
  @Path("{id}")
  public Response show(@PathParam("id") long id) {
    return Bodies.json(job.show(id)::writeTo).build();
  }

  @POST
  @Path("{id}/stop")
  public Response stop(@PathParam("id") long id) {
    job.stop(id);
    return Bodies.json(job.show(id)::writeTo).status(Response.Status.ACCEPTED).build();
  }

  @POST
  @Path("{id}/restart")
  public Response restart(@PathParam("id") long id, InputStream body) throws IOException {
    return created(job.restart(id, parameters(body)));
  }

  private Response created(long id) {
    return Bodies.json(job.show(id)::writeTo)
        .status(Response.Status.CREATED)
        .header("Location", Bodies.location(uri, "executions/" + id))
        .build();
  }

  private static Map<String, String> parameters(InputStream body) throws IOException {
    Map<String, String> parameters = new HashMap<>();
    Bodies.object(body).forEach((name, value) -> parameters.put(name, Bodies.text(value).strip()));
    return parameters;
  }
}
