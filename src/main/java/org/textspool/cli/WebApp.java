package org.textspool.cli;

import io.undertow.server.HttpHandler;
import io.undertow.server.handlers.resource.ClassPathResourceManager;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentInfo;
import io.undertow.servlet.api.DeploymentManager;
import io.undertow.servlet.api.ServletStackTraces;
import io.undertow.servlet.util.ImmediateInstanceFactory;
import jakarta.inject.Inject;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jboss.resteasy.core.ResteasyDeploymentImpl;
import org.jboss.resteasy.plugins.server.servlet.HttpServletDispatcher;
import org.jboss.resteasy.plugins.server.servlet.ResteasyContextParameters;
import org.jboss.resteasy.spi.ResteasyDeployment;
import org.textspool.api.Api;
import org.textspool.api.Guard;
import org.textspool.api.Refusals;
import org.textspool.app.Users;

/** Does for {@code serve} what a server does with the WAR: deploys the routes, filters and page. */
final class WebApp {
  private WebApp() {}

  /**
   * @param services what the routes inject, found by type
   */
  static HttpHandler of(Users users, List<Object> services) {
    ClassLoader loader = WebApp.class.getClassLoader();
    DeploymentInfo app =
        Servlets.deployment()
            .setDeploymentName("textspool")
            .setContextPath("/")
            .setClassLoader(loader)
            .setServletStackTraces(ServletStackTraces.NONE)
            .setResourceManager(new ClassPathResourceManager(loader, "META-INF/resources"))
            .addWelcomePage("index.html")
            .addServlet(Servlets.servlet(Refusals.class).addMapping(Refusals.PATH))
            .addErrorPage(Servlets.errorPage(Refusals.PATH))
            .addFilter(
                Servlets.filter(
                    "login",
                    LoginFilter.class,
                    new ImmediateInstanceFactory<>(new LoginFilter(users))))
            .addFilter(Servlets.filter("guard", Guard.class))
            .addFilterUrlMapping("login", "/*", DispatcherType.REQUEST)
            .addFilterUrlMapping("guard", "/*", DispatcherType.REQUEST);
    Map<String, ResteasyDeployment> roots = new HashMap<>();
    try {
      for (Application root : Api.roots()) {
        String path = "/" + root.getClass().getAnnotation(ApplicationPath.class).value();
        roots.put(path, deploy(root, services));
        app.addServlet(
            Servlets.servlet(path, HttpServletDispatcher.class)
                .addMapping(path + "/*")
                .addInitParam(ResteasyContextParameters.RESTEASY_SERVLET_MAPPING_PREFIX, path)
                .setLoadOnStartup(1));
      }
      app.addServletContextAttribute(ResteasyContextParameters.RESTEASY_DEPLOYMENTS, roots);
      DeploymentManager manager = Servlets.newContainer().addDeployment(app);
      manager.deploy();
      return manager.start();
    } catch (ServletException | ReflectiveOperationException e) {
      throw new IllegalStateException("the routes cannot be deployed", e);
    }
  }

  /** One instance of a class serves all requests: its other fields are RESTEasy's proxies. */
  private static ResteasyDeployment deploy(Application root, List<Object> services)
      throws ReflectiveOperationException {
    ResteasyDeployment deployment = new ResteasyDeploymentImpl();
    for (Class<?> type : root.getClasses()) {
      Object instance = type.getConstructor().newInstance();
      for (Field field : type.getDeclaredFields()) {
        if (field.isAnnotationPresent(Inject.class)) {
          field.setAccessible(true);
          field.set(
              instance,
              services.stream().filter(field.getType()::isInstance).findFirst().orElseThrow());
        }
      }
      (type.isAnnotationPresent(jakarta.ws.rs.Path.class)
              ? deployment.getResources()
              : deployment.getProviders())
          .add(instance);
    }
    deployment.start();
    return deployment;
  }
}
