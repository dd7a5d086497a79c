package org.textspool.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.app.UseCases;
import org.textspool.message.Teams;
import org.textspool.util.BadInputException;

/**
 * Decides for which team a request acts, and which routes it may then use. A route is closed to
 * teams until it is listed here, which is right only once its use cases keep to {@link
 * UseCases#team}.
 */
final class TeamAccess {
  private static final Pattern OPEN =
      Pattern.compile(
          String.join(
                  "|",
                  "GET /api/(session|rate|status|status/check|metrics|openapi\\.json)",
                  "GET /api/(find|report|events|reasons|replies|imports)",
                  "(GET|POST|DELETE) /api/messages(/NAME)?",
                  "POST /api/(alerts|preview|opt-outs|imports|imports/preview)",
                  "DELETE /api/imports/NAME",
                  "(POST|DELETE) /api/pause",
                  "GET /api/hooks(/NAME)?",
                  "POST /api/hooks/NAME/(resend|clear)")
              .replace("NAME", "[^/]+"));

  /** The page's own files, which are the same for everyone. */
  private static final Pattern PAGE =
      Pattern.compile(
          "/(((lib|parts|views|style)/)?[a-z-]+\\.(html|js|css|svg))?"
              + "|/webjars/uplot/[0-9][0-9.]*/dist/uPlot[.a-z]+");

  private static final String PARAMETER = "team=";

  private TeamAccess() {}

  /** The user's own team, or the one to which a user who sees all narrows the request. */
  static String teamOf(HttpServletRequest request, String path, Backend backend)
      throws BadInputException {
    if (PAGE.matcher(path).matches()) {
      return Teams.NONE;
    }
    String own = backend.teamOf(request.getUserPrincipal());
    if (!isOpen(request, path)) {
      if (!own.isEmpty()) {
        throw new Problem(403, "this is about the whole queue, and needs a user without a team");
      }
      return own;
    }
    String team = own;
    for (String pair : pairsOf(request).filter(each -> each.startsWith(PARAMETER)).toList()) {
      team = narrowed(team, URLDecoder.decode(pair.substring(PARAMETER.length()), UTF_8));
    }
    if (!team.equals(own) && !Guard.readsAll(request::isUserInRole)) {
      throw new Problem(403, "a sender cannot choose its team");
    }
    return team;
  }

  /** The team that was asked for, unless the request acts for another. */
  static String narrowed(String team, String asked) throws BadInputException {
    String named = Teams.named(asked);
    if (!team.isEmpty() && !team.equals(named)) {
      throw new Problem(403, "you can act only for the team " + team);
    }
    return named;
  }

  /** The routes refuse a parameter that they do not know, and this one is dealt with. */
  static HttpServletRequest withoutParameter(HttpServletRequest request) {
    return new HttpServletRequestWrapper(request) {
      @Override
      public @Nullable String getQueryString() {
        String rest =
            pairsOf(request)
                .filter(pair -> !pair.startsWith(PARAMETER))
                .collect(Collectors.joining("&"));
        return rest.isEmpty() ? null : rest;
      }
    };
  }

  private static boolean isOpen(HttpServletRequest request, String path) {
    String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
    return OPEN.matcher(method + " " + path.replaceFirst("/$", "")).matches();
  }

  private static Stream<String> pairsOf(HttpServletRequest request) {
    return Arrays.stream(Objects.requireNonNullElse(request.getQueryString(), "").split("&", 0));
  }
}
