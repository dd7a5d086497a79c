package org.textspool.war;

import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.textspool.api.Api;
import org.textspool.api.Problem;

/** The error page, so that the container's own refusals are problem+json too. */
@WebServlet("/WEB-INF/refusal")
public class Refusals extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    int status =
        request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer code
            ? code
            : 404;
    String detail =
        switch (status) {
          case 401, 403 -> "sign in as a user with the role textspool-reader or " + Api.OPERATOR;
          default -> "there is no such page";
        };
    send(new Problem(status, detail), response);
  }

  static void send(Problem problem, HttpServletResponse response) throws IOException {
    response.setStatus(problem.status());
    response.setContentType(Problem.TYPE);
    response.getWriter().write(problem.toJson());
  }
}
