package org.textspool.api;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import org.textspool.app.Wiring;
import org.textspool.index.CountsCache;
import org.textspool.index.Prometheus;
import org.textspool.index.QueueIndex;
import org.textspool.index.Status;
import org.textspool.spool.QueueStore;
import org.textspool.war.Guard;
import org.textspool.war.ServerSettings;

/** The queue's status, as JSON and for Prometheus. */
@Path("")
@ApplicationScoped
public class StatusRoutes {
  private final CountsCache keeper = new CountsCache();

  @GET
  @Path("status")
  public Response status(@Context SecurityContext caller) throws IOException {
    Status status = read();
    return Bodies.json(
            json -> status.writeTo(json.write("mayOperate", caller.isUserInRole(Guard.OPERATOR))))
        .build();
  }

  @GET
  @Path("metrics")
  public Response metrics() throws IOException {
    return Response.ok(Prometheus.render(read()), "text/plain;version=0.0.4;charset=UTF-8").build();
  }

  private Status read() throws IOException {
    Wiring wiring = ServerSettings.wiring();
    try (QueueStore store = wiring.store()) {
      QueueIndex survey = new QueueIndex(store, wiring.reader(), wiring.time().clock());
      return Status.of(survey, keeper.census(survey));
    }
  }
}
