package org.textspool.war;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.inject.Inject;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.textspool.app.PageServices;

/** Has the server's timer measure the send rate, for the page's chart. */
@WebListener
public class RateSampling implements ServletContextListener {
  private @Nullable Future<?> sampling;

  @Inject PageServices page;
  @Resource ManagedScheduledExecutorService timer;

  @Override
  public void contextInitialized(ServletContextEvent event) {
    sampling = page.scheduleSampling(timer);
  }

  @Override
  public void contextDestroyed(ServletContextEvent event) {
    if (sampling != null) {
      sampling.cancel(false);
    }
  }
}
