package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.function.UnaryOperator;
import org.textspool.util.JsonText;

/** Calls one host's routes. Its users are named after their roles. */
record ApiClient(String base, UnaryOperator<String> passwords) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /**
   * A GET if the body is null. The user may be null too. A route is under /api unless it begins
   * with a slash.
   */
  HttpResponse<String> call(String user, String route, String body, String... headers)
      throws IOException, InterruptedException {
    return send(body == null ? "GET" : "POST", user, route, body, headers);
  }

  HttpResponse<String> send(
      String method, String user, String route, String body, String... headers)
      throws IOException, InterruptedException {
    HttpRequest.Builder request = request(user, route);
    if (body != null) {
      request.header("Content-Type", "application/json");
    }
    request.method(
        method,
        body == null
            ? HttpRequest.BodyPublishers.noBody()
            : HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
    return HTTP.send(
        (headers.length == 0 ? request : request.headers(headers)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  JsonObject get(String route) throws IOException, InterruptedException {
    return success(call("reader", route, null));
  }

  JsonObject post(String route, String body) throws IOException, InterruptedException {
    return success(call("operator", route, body));
  }

  static JsonObject success(HttpResponse<String> response) {
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 202);
    return JsonText.parse(response.body()).orElseThrow();
  }

  static String assertProblem(HttpResponse<String> response, int status) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("application/problem+json");
    JsonObject problem = JsonText.parse(response.body()).orElseThrow();
    assertThat(problem.getInt("status")).isEqualTo(status);
    return problem.getString("detail");
  }

  JsonObject upload(String route, Path file) throws IOException, InterruptedException {
    return success(
        HTTP.send(
            request("operator", route)
                .header(
                    "Content-Type",
                    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
                .POST(HttpRequest.BodyPublishers.ofFile(file))
                .build(),
            HttpResponse.BodyHandlers.ofString()));
  }

  private HttpRequest.Builder request(String user, String route) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
            URI.create(base + (route.startsWith("/") ? route.substring(1) : "api/" + route)));
    if (user != null) {
      request.header(
          "Authorization",
          "Basic "
              + Base64.getEncoder()
                  .encodeToString((user + ":" + passwords.apply(user)).getBytes(UTF_8)));
    }
    return request;
  }
}
