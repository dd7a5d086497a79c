package org.textspool.api;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneId;
import java.util.Map;
import org.textspool.app.JobControl;
import org.textspool.app.Role;
import org.textspool.message.Teams;

/** Who is signed in, the send rate, the command line's runs, and the preview of a message. */
@Path("")
@RequestScoped
public class PageRoutes {
  @Inject Backend backend;
  @Inject JobControl job;

  @GET
  @Path("session")
  public Response session(@Context SecurityContext caller) {
    return Bodies.json(
            json ->
                Teams.write(
                    json.write("user", caller.getUserPrincipal().getName())
                        .write(
                            "signsOut",
                            SecurityContext.FORM_AUTH.equals(caller.getAuthenticationScheme()))
                        .write("timeZone", backend.wiring().zone().map(ZoneId::getId).orElse(""))
                        .write("mayOperate", caller.isUserInRole(Role.OPERATOR.onServer()))
                        .write("startsRuns", backend.team().isEmpty() && !job.isWatched()),
                    backend.team()))
        .build();
  }

  @GET
  @Path("rate")
  public Response rate() {
    return Bodies.view(backend.rate());
  }

  @GET
  @Path("command-line-runs")
  public Response commandLineRuns() throws IOException {
    return Bodies.view(Map.of("executions", backend.useCases().monitor().commandLineRuns()));
  }

  @POST
  @Path("preview")
  public Response preview(InputStream body) throws IOException {
    return Bodies.view(backend.useCases().drafts().preview(Bodies.object(body)));
  }
}
