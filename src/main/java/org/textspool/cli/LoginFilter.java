package org.textspool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.Principal;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.api.Guard;
import org.textspool.api.Problem;
import org.textspool.app.Users;
import org.textspool.util.Disk;

/** Asks for the login of one of the queue's users, as Basic, as Bearer or as a browser's cookie. */
final class LoginFilter implements Filter {
  static final String HOW_TO_ADD = "add a user with: textspool user add NAME --role operator";

  private final Users users;

  LoginFilter(Users users) {
    this.users = users;
  }

  @Override
  public void doFilter(ServletRequest plain, ServletResponse answer, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest request = (HttpServletRequest) plain;
    HttpServletResponse response = (HttpServletResponse) answer;
    Users.User user = null;
    if (!Guard.isOpen(request)) {
      try {
        SignIn browsers = new SignIn(users);
        if (browsers.serve(request, response)) {
          return;
        }
        String authorization = request.getHeader("Authorization");
        user =
            (authorization == null ? browsers.userOf(request) : userOf(authorization)).orElse(null);
        if (user == null) {
          challenge(request, response);
          return;
        }
      } catch (IOException e) {
        new Problem(503, "the users cannot be read: " + Disk.cause(e)).sendTo(response);
        return;
      }
    }
    chain.doFilter(new LoggedIn(request, user), response);
  }

  private void challenge(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    boolean person = Guard.wantsPage(request, request.getRequestURI());
    // A browser answers Basic with a prompt of its own, from which nobody can sign out.
    boolean browser =
        person
            || request.getHeader("X-Requested-With") != null
            || request.getRequestURI().equals("/favicon.ico");
    response.setHeader(
        "WWW-Authenticate",
        browser ? "Bearer realm=\"textspool\"" : "Basic realm=\"textspool\", charset=\"UTF-8\"");
    if (person) {
      response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
      SignIn.sendFile("/sign-in.html", response);
      return;
    }
    String detail =
        users.all().isEmpty()
            ? "there is no user yet; " + HOW_TO_ADD
            : "log in with a user's name and password, or the password as a bearer token";

    new Problem(401, detail).sendTo(response);
  }

  private Optional<Users.User> userOf(String authorization) throws IOException {
    String[] words = authorization.strip().split(" +", 2);
    if (words.length == 2 && words[0].equalsIgnoreCase("Bearer")) {
      return users.logIn(words[1]);
    }
    if (words.length < 2 || !words[0].equalsIgnoreCase("Basic")) {
      return Optional.empty();
    }
    try {
      String[] login = new String(Base64.getDecoder().decode(words[1]), UTF_8).split(":", 2);
      return login.length == 2 ? users.logIn(login[0], login[1]) : Optional.empty();
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  /** Tells of the user through the calls that a server's own security answers. */
  private final class LoggedIn extends HttpServletRequestWrapper {
    private Users.@Nullable User user;

    LoggedIn(HttpServletRequest request, Users.@Nullable User user) {
      super(request);
      this.user = user;
    }

    @Override
    public @Nullable Principal getUserPrincipal() {
      return user;
    }

    @Override
    public String getAuthType() {
      return getHeader("Authorization") == null ? FORM_AUTH : BASIC_AUTH;
    }

    @Override
    public boolean isUserInRole(String role) {
      return user != null && user.role().onServer().equals(role);
    }

    @Override
    public void login(String name, String password) throws ServletException {
      try {
        user = users.logIn(name, password).orElseThrow(() -> new ServletException("wrong login"));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void logout() {
      user = null;
    }
  }
}
