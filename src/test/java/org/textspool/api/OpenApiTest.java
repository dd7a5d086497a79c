package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import jakarta.json.JsonObject;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Application;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.textspool.util.JsonText;

class OpenApiTest {
  @Test
  void theDescriptionHasExactlyTheRoutesWithTheirParameters() throws Exception {
    JsonObject paths =
        JsonText.parse(
                new String(Api.class.getResourceAsStream("openapi.json").readAllBytes(), UTF_8))
            .orElseThrow()
            .getJsonObject("paths");
    Map<String, String> described = new HashMap<>();
    paths.forEach(
        (path, methods) ->
            methods
                .asJsonObject()
                .forEach(
                    (method, operation) ->
                        described.put(
                            method.toUpperCase(Locale.ROOT) + " " + path, operation.toString())));
    Map<String, Method> routes = routes();
    assertThat(described.keySet()).containsExactlyInAnyOrderElementsOf(routes.keySet());
    routes.forEach(
        (route, method) ->
            Arrays.stream(method.getParameters())
                .map(parameter -> parameter.getAnnotation(QueryParam.class))
                .filter(Objects::nonNull)
                .forEach(
                    parameter ->
                        assertThat(described.get(route))
                            .contains("\"name\":\"" + parameter.value() + "\"")));
  }

  @Test
  void everyResourceClassIsUnderARoot() {
    assertThat(
            new ClassFileImporter()
                .importPackages("org.textspool.api").stream()
                    .filter(type -> type.isAnnotatedWith(Path.class))
                    .map(JavaClass::getName))
        .hasSameElementsAs(
            routes().values().stream()
                .map(method -> method.getDeclaringClass().getName())
                .toList());
  }

  private static Map<String, Method> routes() {
    Map<String, Method> routes = new HashMap<>();
    for (Application root : Api.roots()) {
      for (Class<?> type : root.getClasses()) {
        for (Method method : type.getMethods()) {
          for (Annotation annotation : method.getAnnotations()) {
            HttpMethod verb = annotation.annotationType().getAnnotation(HttpMethod.class);
            if (verb != null) {
              routes.put(
                  verb.value()
                      + " /"
                      + root.getClass().getAnnotation(ApplicationPath.class).value()
                      + segment(type.getAnnotation(Path.class))
                      + segment(method.getAnnotation(Path.class)),
                  method);
            }
          }
        }
      }
    }
    return routes;
  }

  private static String segment(Path path) {
    return path == null || path.value().isEmpty() ? "" : "/" + path.value();
  }
}
