package org.textspool.web;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import org.textspool.admin.CensusKeeper;
import org.textspool.admin.Prometheus;
import org.textspool.admin.Status;
import org.textspool.admin.Survey;
import org.textspool.config.Wiring;
import org.textspool.spool.Spool;

/** The queue's status, as JSON and for Prometheus. */
@Path("")
@ApplicationScoped
public class StatusRoutes {
  private final CensusKeeper keeper = new CensusKeeper();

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
    try (Spool spool = wiring.spool()) {
      Survey survey = new Survey(spool, wiring.reader(), wiring.time().clock());
      return Status.of(survey, keeper.census(survey));
    }
  }
}
