package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.textspool.util.JsonText;

/** An HTTP request, escaped and ready. It may hold secrets anywhere. */
public record Request(
    String method, String url, Map<String, String> headers, @Nullable String body) {
  public static final String FORM = "application/x-www-form-urlencoded";
  public static final String JSON = "application/json";

  public static Request get(String url) {
    return new Request("GET", url, Map.of(), null);
  }

  public static Request get(String url, String authorization) {
    return new Request("GET", url, Map.of("Authorization", authorization), null);
  }

  public static Request post(String url, Form form) {
    return new Request("POST", url, Map.of("Content-Type", FORM), form.toString());
  }

  public static Request post(String url, String authorization, Form form) {
    return new Request(
        "POST", url, Map.of("Content-Type", FORM, "Authorization", authorization), form.toString());
  }

  /** The body is a public record or a map. Members that are null are left out. */
  public static Request postJson(String url, String authorization, Object body) {
    return new Request(
        "POST",
        url,
        Map.of("Content-Type", JSON, "Authorization", authorization),
        JsonText.of(body));
  }

  /** The value of an Authorization header. */
  public static String basic(String user, String password) {
    return "Basic " + encodedLogin(user, password);
  }

  static String encodedLogin(String user, String password) {
    return Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  /** The same request, with the credentials moved out of its URL. */
  Request withLoginAsHeader(Urls.Login login) {
    Map<String, String> more = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    more.putAll(headers);
    more.put("Authorization", basic(login.user(), login.password()));
    return new Request(method, Urls.withoutLogin(url), more, body);
  }
}
