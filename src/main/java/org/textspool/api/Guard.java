package org.textspool.api;

import jakarta.inject.Inject;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.textspool.app.Role;
import org.textspool.message.FileName;
import org.textspool.message.Teams;
import org.textspool.settings.SettingsException;
import org.textspool.util.BadInputException;
import org.textspool.util.Bulkhead;

/**
 * Decides what each role and each team may do, on every host. It also refuses changes from a page
 * of another site, whose requests a browser would sign with the user's credentials. The host has
 * already asked for a login.
 *
 * <p>Paths are matched as they were sent, so no other spelling of a route gains anything.
 */
@WebFilter("/*")
public class Guard extends HttpFilter {
  private static final long serialVersionUID = 1L;

  /** web.xml lists the same. */
  private static final Pattern OPEN =
      Pattern.compile(
          "/health/(live|ready)|/cgi-bin/sendsms|/callbacks/[a-z0-9]+/(receipt|incoming|check)");

  private static final Pattern SENDERS =
      Pattern.compile(
          "(GET|HEAD) /api/(openapi\\.json|messages/?)|POST /api/(messages|alerts)/?"
              + "|(GET|HEAD|DELETE) /api/messages/"
              + FileName.ID);

  /** Routes that hold little, however much is stored. */
  private static final Pattern LIGHT =
      Pattern.compile(
          "/api/(session|rate|events|opt-outs/all|openapi\\.json|messages/" + FileName.ID + ")");

  private static final Bulkhead QUERIES = new Bulkhead(4, Duration.ofSeconds(10), "queries");
  private static final Bulkhead ACTIONS = new Bulkhead(2, Duration.ofSeconds(10), "actions");

  @Inject transient Backend backend;

  /** Whether the route needs no login, or checks credentials of its own. */
  public static boolean isOpen(HttpServletRequest request) {
    return OPEN.matcher(pathOf(request)).matches();
  }

  /** Sets the headers that every answer has. */
  public static void protect(HttpServletResponse response) {
    response.setHeader(
        "Content-Security-Policy",
        "default-src 'self'; object-src 'none'; frame-ancestors 'none'; base-uri 'none';"
            + " form-action 'none'; require-trusted-types-for 'script'");
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Cache-Control", "no-store");
  }

  /** Whether a person has opened the address in a browser, and so should get a page and no JSON. */
  public static boolean wantsPage(HttpServletRequest request, String path) {
    return String.valueOf(request.getHeader("Accept")).startsWith("text/html")
        && !path.matches("(/[^/]+)?/(api|health|callbacks|cgi-bin)/.*");
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    protect(response);
    boolean reads = request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
    if (!isOpen(request) && !isAllowed(request, reads)) {
      new Problem(403, "this needs the role " + (reads ? Role.READER : Role.OPERATOR).onServer())
          .sendTo(response);
    } else if (!reads && isFromAnotherSite(request)) {
      new Problem(403, "a page of another site cannot operate textspool").sendTo(response);
    } else if (pathOf(request).equals("/cgi-bin/sendsms")) {
      pass(withEscapedQuery(request), response, chain);
    } else if (!hasSoundQuery(request)) {
      new Problem(400, "the query has a character that must be percent-encoded").sendTo(response);
    } else {
      try (Bulkhead.Slot slot = (reads ? QUERIES : ACTIONS).slot()) {
        if (!isHeavy(pathOf(request), reads) || take(slot, response)) {
          pass(request, response, chain);
        }
      }
    }
  }

  /** Whether the user may see more than what it has queued itself. */
  static boolean readsAll(Predicate<String> hasRole) {
    return hasRole.test(Role.READER.onServer()) || hasRole.test(Role.OPERATOR.onServer());
  }

  private void pass(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String team;
    try {
      team = isOpen(request) ? Teams.NONE : TeamAccess.teamOf(request, pathOf(request), backend);
    } catch (Problem | BadInputException | SettingsException e) {
      ProblemMapper.problem(e).sendTo(response);
      return;
    }
    backend.actFor(team);
    try {
      chain.doFilter(team.isEmpty() ? request : TeamAccess.withoutParameter(request), response);
    } finally {
      backend.actFor(null);
    }
  }

  private static boolean isHeavy(String path, boolean reads) {
    return reads
        ? path.startsWith("/api/") && !LIGHT.matcher(path).matches()
        : path.matches("/api/messages/.+");
  }

  private static boolean take(Bulkhead.Slot slot, HttpServletResponse response) throws IOException {
    try {
      slot.take();
      return true;
    } catch (IOException busy) {
      new Problem(503, String.valueOf(busy.getMessage())).sendTo(response);
      return false;
    }
  }

  private static boolean isAllowed(HttpServletRequest request, boolean reads) {
    return request.isUserInRole(Role.OPERATOR.onServer())
        || (reads && request.isUserInRole(Role.READER.onServer()))
        || (request.isUserInRole(Role.SENDER.onServer())
            && SENDERS.matcher(request.getMethod() + " " + pathOf(request)).matches());
  }

  /**
   * Every browser sends at least one of the two headers with a POST, and no page can forge them.
   */
  public static boolean isFromAnotherSite(HttpServletRequest request) {
    String site = request.getHeader("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin");
    }
    String origin = request.getHeader("Origin");
    return origin != null
        && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader("Host"));
  }

  /** The REST runtime would log a malformed query, with any password in it. */
  private static boolean hasSoundQuery(HttpServletRequest request) {
    String query = Objects.requireNonNullElse(request.getQueryString(), "");
    try {
      return new URI("?" + query).getRawFragment() == null;
    } catch (URISyntaxException e) {
      return false;
    }
  }

  /** Kannel's clients leave unescaped what the REST runtime would refuse. */
  private static HttpServletRequest withEscapedQuery(HttpServletRequest request) {
    return new HttpServletRequestWrapper(request) {
      @Override
      public String getQueryString() {
        return SendsmsFields.escaped(Objects.requireNonNullElse(super.getQueryString(), ""));
      }
    };
  }

  private static String pathOf(HttpServletRequest request) {
    String path = request.getRequestURI();
    return path.startsWith(request.getContextPath())
        ? path.substring(request.getContextPath().length())
        : "";
  }
}
