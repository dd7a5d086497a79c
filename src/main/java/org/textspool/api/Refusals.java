package org.textspool.api;

import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** The error page, so that the container's own refusals are problem+json too. */
@WebServlet(Refusals.PATH)
public class Refusals extends HttpServlet {
  public static final String PATH = "/WEB-INF/refusal";
  private static final String PAGE =
      "<!DOCTYPE html><html lang=en><meta name=viewport"
          + " content=width=device-width><title>textspool</title><h1>textspool</h1><p>";
  private static final long serialVersionUID = 1L;

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    int status =
        request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer code
            ? code
            : 404;
    if (Guard.wantsPage(
        request, String.valueOf(request.getAttribute(RequestDispatcher.ERROR_REQUEST_URI)))) {
      response.setContentType("text/html;charset=UTF-8");
      response
          .getWriter()
          .write(
              PAGE
                  + (status == 401 || status == 403
                      ? "You are not signed in as a user who may see this page. Load it again to"
                          + " sign in."
                      : "There is no such page."));
      return;
    }
    String detail =
        switch (status) {
          case 401, 403 -> "sign in as a user with the role textspool-reader or textspool-operator";
          default -> "there is no such page";
        };
    new Problem(status, detail).sendTo(response);
  }
}
