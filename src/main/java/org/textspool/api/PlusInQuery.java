package org.textspool.api;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.ext.Provider;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** People type {@code to=+1202...}, and in a query that plus would be read as a space. */
@Provider
@PreMatching
public class PlusInQuery implements ContainerRequestFilter {
  private static final Pattern BEFORE_NUMBER =
      Pattern.compile("((?:^|&)(?:to|q|query)=|,|%2[Cc])(?:\\+|%20)(?=[0-9])");
  private static final Pattern TAKES_NUMBERS = Pattern.compile("(?<=^|&)(to|q|query)=[^&]*");

  @Override
  public void filter(ContainerRequestContext request) {
    URI uri = request.getUriInfo().getRequestUri();
    String query = uri.getRawQuery();
    if (query != null) {
      String meant =
          TAKES_NUMBERS
              .matcher(query)
              .replaceAll(
                  found ->
                      Matcher.quoteReplacement(
                          BEFORE_NUMBER.matcher(found.group()).replaceAll("$1%2B")));
      if (!meant.equals(query)) {
        request.setRequestUri(URI.create(uri.toString().split("\\?", 2)[0] + "?" + meant));
      }
    }
  }
}
