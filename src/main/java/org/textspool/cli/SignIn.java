package org.textspool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.api.Guard;
import org.textspool.api.Problem;
import org.textspool.app.Role;
import org.textspool.app.Users;
import org.textspool.util.JsonText;

/** How a browser signs in to {@code serve} and out again: a page, two routes and a cookie. */
record SignIn(Users users) {
  private static final Pattern OWN_FILES =
      Pattern.compile("/(sign-in\\.js|icon\\.svg|style/[a-z]+\\.css)");
  private static final Map<String, String> TYPES =
      Map.of(
          "js", "text/javascript", "svg", "image/svg+xml", "css", "text/css", "html", "text/html");
  private static final int LONGEST_LOGIN = 4096;

  /** Answers whether the request was one of its own, which needs no login. */
  boolean serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
    String path = request.getRequestURI();
    if (request.getMethod().equals("GET") && OWN_FILES.matcher(path).matches()) {
      sendFile(path, response);
      return true;
    }
    if (!request.getMethod().equals("POST") || !path.matches("/sign-(in|out)")) {
      return false;
    }
    Guard.protect(response);
    if (Guard.isFromAnotherSite(request)) {
      new Problem(403, "a page of another site cannot sign anyone in or out").sendTo(response);
    } else if (path.equals("/sign-in")) {
      signIn(request, response);
    } else {
      signOut(request);
      setCookie("; Max-Age=0", request, response);
    }
    return true;
  }

  Optional<Users.User> userOf(HttpServletRequest request) throws IOException {
    String token = tokenOf(request);
    return token == null ? Optional.empty() : users.signedIn(token, Instant.now());
  }

  static void sendFile(String path, HttpServletResponse response) throws IOException {
    Guard.protect(response);
    try (InputStream file = SignIn.class.getResourceAsStream("/META-INF/resources" + path)) {
      if (file == null) {
        new Problem(404, "there is no such page").sendTo(response);
      } else {
        response.setContentType(
            TYPES.get(path.substring(path.lastIndexOf('.') + 1)) + ";charset=UTF-8");
        file.transferTo(response.getOutputStream());
      }
    }
  }

  private void signIn(HttpServletRequest request, HttpServletResponse response) throws IOException {
    JsonObject login =
        JsonText.parse(new String(request.getInputStream().readNBytes(LONGEST_LOGIN), UTF_8))
            .orElse(JsonValue.EMPTY_JSON_OBJECT);
    String password = login.getString("password", "").strip();
    Users.User user = users.logIn(login.getString("name", "").strip(), password).orElse(null);
    if (user == null) {
      new Problem(
              403,
              users.all().isEmpty()
                  ? "There is no user yet. Ask whoever runs textspool to add one."
                  : "The name or the password is wrong.")
          .sendTo(response);
    } else if (user.role() == Role.SENDER) {
      new Problem(403, "This user is for programs that send, and cannot open the page.")
          .sendTo(response);
    } else {
      signOut(request);
      setCookie(users.signIn(password, Instant.now()), request, response);
    }
  }

  private void signOut(HttpServletRequest request) throws IOException {
    String token = tokenOf(request);
    if (token != null) {
      users.signOut(token);
    }
  }

  /** With no Path it holds for the page's own folder, wherever a proxy has put that. */
  private static void setCookie(
      String value, HttpServletRequest request, HttpServletResponse response) {
    boolean tls = String.valueOf(request.getHeader("Origin")).startsWith("https:");
    response.setHeader(
        "Set-Cookie",
        cookieName(request)
            + "="
            + value
            + "; HttpOnly; SameSite=Strict"
            + (tls ? "; Secure" : ""));
    response.setStatus(HttpServletResponse.SC_NO_CONTENT);
  }

  private static @Nullable String tokenOf(HttpServletRequest request) {
    Cookie[] cookies = request.getCookies();
    return cookies == null
        ? null
        : Arrays.stream(cookies)
            .filter(cookie -> cookie.getName().equals(cookieName(request)))
            .map(Cookie::getValue)
            .findFirst()
            .orElse(null);
  }

  /** A browser does not tell a host's ports apart, so two servers would sign each other out. */
  private static String cookieName(HttpServletRequest request) {
    return "textspool-" + request.getServerPort();
  }
}
