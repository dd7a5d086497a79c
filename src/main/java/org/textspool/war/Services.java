package org.textspool.war;

import jakarta.annotation.PreDestroy;
import jakarta.batch.runtime.BatchRuntime;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Instant;
import java.util.logging.Logger;
import org.textspool.api.Backend;
import org.textspool.app.CallbackFactory;
import org.textspool.app.CallbackService;
import org.textspool.app.JobControl;
import org.textspool.app.Stores;
import org.textspool.job.Executions;
import org.textspool.job.Runs;
import org.textspool.util.Disk;

/** Gives the API its use cases, over this server's settings and batch runtime. */
@ApplicationScoped
public class Services {
  private final Stores stores = new Stores();
  private final ServerSettings settings = new ServerSettings(stores);

  @Produces
  @Singleton
  ServerSettings settings() {
    return settings;
  }

  /** The container calls this after the listeners, which have ended all that uses a database. */
  @PreDestroy
  void close() {
    try {
      stores.close();
    } catch (IOException e) {
      Logger.getLogger("textspool").warning(Disk.describe(e));
    }
  }

  @Produces
  @Singleton
  Backend backend() {
    return new Backend(settings::wiring);
  }

  @Produces
  @Singleton
  CallbackService callbacks() {
    CallbackFactory factory = new CallbackFactory();
    return new CallbackService(gateway -> factory.endpoint(settings.wiring(), gateway));
  }

  /** Made at deployment, when {@link Lifecycle} asks for it. */
  @Produces
  @Singleton
  JobControl jobs(Runs runs) {
    return new JobControl(
        Services::executions,
        parameters -> settings.wiring(parameters).check(),
        () -> settings.wiring().owners(),
        runs,
        Instant.now());
  }

  static Executions executions() {
    return new Executions(BatchRuntime.getJobOperator());
  }
}
