package org.textspool.web;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.textspool.admin.Census;
import org.textspool.admin.Prometheus;
import org.textspool.admin.Status;
import org.textspool.admin.Survey;
import org.textspool.config.Wiring;
import org.textspool.spool.Spool;

/** The queue's status, as JSON and for Prometheus. */
@Path("")
@ApplicationScoped
public class StatusRoutes {
  /** A census is kept for this many times its cost, so open pages cannot slow a huge drain. */
  private static final int REST_FACTOR = 10;

  private static final long CHEAP_NANOS = 100_000_000;

  private @Nullable Census census;
  private long keepUntil;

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

  private synchronized Status read() throws IOException {
    Wiring wiring = ServerSettings.wiring();
    try (Spool spool = wiring.spool()) {
      Survey survey = new Survey(spool, wiring.reader(), wiring.time().clock());
      long began = System.nanoTime();
      if (census == null || began - keepUntil >= 0) {
        census = Status.census(survey);
        long cost = System.nanoTime() - began;
        keepUntil = began + (cost < CHEAP_NANOS ? 0 : REST_FACTOR * cost);
      }
      return Status.of(survey, census);
    }
  }
}
