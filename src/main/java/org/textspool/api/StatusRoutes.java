package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import org.textspool.app.Role;
import org.textspool.search.Prometheus;
import org.textspool.search.StatusView;

/** The queue's status, as JSON and for Prometheus, and the API's description. */
@Path("")
@RequestScoped
public class StatusRoutes {
  @Inject Backend backend;

  @GET
  @Path("status")
  public Response status(@Context SecurityContext caller) throws IOException {
    return Bodies.view(
        StatusView.of(
            backend.useCases().monitor().status(), caller.isUserInRole(Role.OPERATOR.onServer())));
  }

  @GET
  @Path("status/check")
  public Response health() throws IOException {
    return Bodies.view(backend.useCases().monitor().health());
  }

  @GET
  @Path("check")
  public Response check() throws IOException {
    return Bodies.view(backend.useCases().check());
  }

  @GET
  @Path("openapi.json")
  public Response description() {
    return Response.ok(StatusRoutes.class.getResourceAsStream("openapi.json"), Bodies.TYPE).build();
  }

  @GET
  @Path("metrics")
  public Response metrics() throws IOException {
    return Response.ok(
            Prometheus.render(backend.useCases().monitor().status()),
            "text/plain;version=0.0.4;charset=UTF-8")
        .build();
  }
}
