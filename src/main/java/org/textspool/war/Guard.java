package org.textspool.war;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import org.textspool.api.Api;
import org.textspool.api.Problem;

/**
 * Lets only operators change anything, and no page of another site, whose requests a browser would
 * sign with the operator's credentials. The container has already asked for a role.
 */
@WebFilter("/*")
public class Guard extends HttpFilter {

  private static final long serialVersionUID = 1L;

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    response.setHeader(
        "Content-Security-Policy",
        "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'");
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Cache-Control", "no-store");
    boolean reads = request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
    if (!reads && !request.isUserInRole(Api.OPERATOR)) {
      Refusals.send(
          new Problem(Response.Status.FORBIDDEN, "this needs the role " + Api.OPERATOR), response);
    } else if (!reads && isFromAnotherSite(request)) {
      Refusals.send(
          new Problem(Response.Status.FORBIDDEN, "a page of another site cannot operate textspool"),
          response);
    } else {
      chain.doFilter(request, response);
    }
  }

  /**
   * Every browser sends at least one of the two headers with a POST, and no page can forge them.
   */
  private static boolean isFromAnotherSite(HttpServletRequest request) {
    String site = request.getHeader("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin");
    }
    String origin = request.getHeader("Origin");
    return origin != null
        && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader("Host"));
  }
}
