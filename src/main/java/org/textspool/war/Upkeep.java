package org.textspool.war;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.inject.Inject;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.textspool.app.CallbackFactory;
import org.textspool.app.PageServices;
import org.textspool.app.ReplyService;
import org.textspool.app.UseCases;

/** Runs the services' recurring tasks on the server's timer, for as long as the WAR is deployed. */
@WebListener
public class Upkeep implements ServletContextListener {
  private final List<Future<?>> tasks = new ArrayList<>();

  @Inject ServerSettings settings;
  @Inject UseCases useCases;
  @Inject PageServices page;
  @Resource ManagedScheduledExecutorService timer;

  @Override
  public void contextInitialized(ServletContextEvent event) {
    tasks.addAll(useCases.scheduleUpkeep(timer));
    tasks.add(ReplyService.scheduleUpkeep(timer, () -> CallbackFactory.upkeep(settings.wiring())));
    tasks.add(page.scheduleSampling(timer));
  }

  @Override
  public void contextDestroyed(ServletContextEvent event) {
    tasks.forEach(task -> task.cancel(false));
  }
}
