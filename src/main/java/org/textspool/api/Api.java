package org.textspool.api;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import java.util.List;
import java.util.Set;

/** The root of the REST API. */
@ApplicationPath("api")
public class Api extends Application {
  /** Every root, for a host that does not look for them itself. */
  public static List<Application> roots() {
    return List.of(new Api(), new Health(), new Kannel(), new Gateways());
  }

  @Override
  public Set<Class<?>> getClasses() {
    return Set.of(
        StatusRoutes.class,
        ExecutionRoutes.class,
        MessageRoutes.class,
        SearchRoutes.class,
        AlertRoutes.class,
        PageRoutes.class,
        ImportRoutes.class,
        HookRoutes.class,
        PauseRoutes.class,
        OptOutRoutes.class,
        RecipientRoutes.class,
        PlusInQuery.class,
        ProblemMapper.class);
  }

  /** A root of its own, so that no path without a login leads to the API's routes. */
  @ApplicationPath("health")
  public static class Health extends Application {
    @Override
    public Set<Class<?>> getClasses() {
      return Set.of(HealthRoutes.class, ProblemMapper.class);
    }
  }

  /** Where gateways bring receipts and replies. */
  @ApplicationPath("callbacks")
  public static class Gateways extends Application {
    @Override
    public Set<Class<?>> getClasses() {
      return Set.of(CallbackRoutes.class, ProblemMapper.class);
    }
  }

  /** Where Kannel's clients expect it. */
  @ApplicationPath("cgi-bin")
  public static class Kannel extends Application {
    @Override
    public Set<Class<?>> getClasses() {
      return Set.of(SendsmsRoute.class, ProblemMapper.class);
    }
  }
}
