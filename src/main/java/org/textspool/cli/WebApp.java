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
import jakarta.servlet.ServletConfig;
import jakarta.servlet.ServletException;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.ext.Provider;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jboss.resteasy.plugins.server.servlet.HttpServletDispatcher;
import org.jboss.resteasy.plugins.server.servlet.ResteasyContextParameters;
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
            .addFilter(
                Servlets.filter(
                    "guard",
                    Guard.class,
                    new ImmediateInstanceFactory<>(injected(new Guard(), services))))
            .addFilterUrlMapping("login", "/*", DispatcherType.REQUEST)
            .addFilterUrlMapping("guard", "/*", DispatcherType.REQUEST);
    try {
      for (Application root : Api.roots()) {
        String path = "/" + root.getClass().getAnnotation(ApplicationPath.class).value();
        app.addServlet(
            Servlets.servlet(
                    path,
                    Routes.class,
                    new ImmediateInstanceFactory<>(new Routes(instancesOf(root, services))))
                .addMapping(path + "/*")
                .addInitParam(ResteasyContextParameters.RESTEASY_SERVLET_MAPPING_PREFIX, path)
                .setLoadOnStartup(1));
      }
      DeploymentManager manager = Servlets.newContainer().addDeployment(app);
      manager.deploy();
      return manager.start();
    } catch (ServletException | ReflectiveOperationException e) {
      throw new IllegalStateException("the routes cannot be deployed", e);
    }
  }

  /** One instance of a class serves all requests: its other fields are RESTEasy's proxies. */
  private static List<Object> instancesOf(Application root, List<Object> services)
      throws ReflectiveOperationException {
    List<Object> instances = new ArrayList<>();
    for (Class<?> type : root.getClasses()) {
      instances.add(injected(type.getConstructor().newInstance(), services));
    }
    return instances;
  }

  private static <T> T injected(T instance, List<Object> services) {
    for (Field field : instance.getClass().getDeclaredFields()) {
      if (field.isAnnotationPresent(Inject.class)) {
        field.setAccessible(true);
        try {
          field.set(
              instance,
              services.stream().filter(field.getType()::isInstance).findFirst().orElseThrow());
        } catch (IllegalAccessException e) {
          throw new IllegalStateException(e);
        }
      }
    }
    return instance;
  }

  /** RESTEasy with one root's resources and providers. */
  private static final class Routes extends HttpServletDispatcher {
    private static final long serialVersionUID = 1L;
    private final transient List<Object> instances;

    Routes(List<Object> instances) {
      this.instances = instances;
    }

    @Override
    public void init(ServletConfig config) throws ServletException {
      super.init(config);
      for (Object instance : instances) {
        if (instance.getClass().isAnnotationPresent(Provider.class)) {
          getDispatcher().getProviderFactory().registerProviderInstance(instance);
        } else {
          getDispatcher().getRegistry().addSingletonResource(instance);
        }
      }
    }
  }
}
