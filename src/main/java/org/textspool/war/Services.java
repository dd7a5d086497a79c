package org.textspool.war;

import jakarta.batch.runtime.BatchRuntime;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Instant;
import org.textspool.app.AlertService;
import org.textspool.app.CallbackService;
import org.textspool.app.IntakeService;
import org.textspool.app.JobControl;
import org.textspool.app.PageServices;
import org.textspool.app.QueueService;
import org.textspool.job.Executions;
import org.textspool.job.Runs;

/** Gives the API its use cases, over this server's settings and batch runtime. */
@ApplicationScoped
public class Services {
  @Produces
  @Singleton
  QueueService queue() {
    return new QueueService(ServerSettings::wiring);
  }

  @Produces
  @Singleton
  IntakeService intake() {
    return new IntakeService(ServerSettings::wiring);
  }

  @Produces
  @Singleton
  AlertService alerts(IntakeService intake) {
    return new AlertService(intake, ServerSettings::wiring);
  }

  @Produces
  @Singleton
  PageServices page() {
    return new PageServices(ServerSettings::wiring);
  }

  @Produces
  @Singleton
  CallbackService callbacks() {
    return CallbackService.of(ServerSettings::wiring);
  }

  /** Made at deployment, when {@link Lifecycle} asks for it. */
  @Produces
  @Singleton
  JobControl jobs(Runs runs) {
    return new JobControl(Services::executions, ServerSettings::wiring, runs, Instant.now());
  }

  static Executions executions() {
    return new Executions(BatchRuntime.getJobOperator());
  }
}
