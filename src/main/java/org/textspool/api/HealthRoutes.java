package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import org.textspool.settings.SettingsException;

/** MicroProfile Health's answers. Anyone may ask, so they say nothing but up or down. */
@Path("")
@RequestScoped
public class HealthRoutes {
  @Inject Backend backend;

  @GET
  @Path("live")
  public Response live() {
    return answer("server", true);
  }

  /** A gateway that is down does not count, since messages can still be queued. */
  @GET
  @Path("ready")
  public Response ready() {
    try {
      return answer("queue", backend.wiring().layout().hasRoom());
    } catch (SettingsException e) {
      return answer("queue", false);
    }
  }

  private static Response answer(String check, boolean up) {
    String status = up ? "UP" : "DOWN";
    return Bodies.json(
            json ->
                json.write("status", status)
                    .writeStartArray("checks")
                    .writeStartObject()
                    .write("name", check)
                    .write("status", status)
                    .writeEnd()
                    .writeEnd())
        .status(up ? Response.Status.OK : Response.Status.SERVICE_UNAVAILABLE)
        .build();
  }
}
