package org.textspool.delivery;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Printable;

/** The gateways of a run, and which one a message belongs to. */
public final class Routes implements AutoCloseable {
  private final Map<String, Route> byName = new LinkedHashMap<>();

  /** Every fallback must name one of these routes, and no chain of them may be a circle. */
  public Routes(List<Route> routes) {
    routes.forEach(route -> byName.put(route.plan().name(), route));
  }

  public Collection<Route> all() {
    return byName.values();
  }

  @Nullable Route named(@Nullable String name) {
    return byName.get(name);
  }

  @Nullable Route fallbackOf(Route route) {
    return named(route.plan().fallback());
  }

  /** The one that it names, or that with the longest matching prefix, or else the default. */
  @Nullable Route of(Message message) {
    if (byName.size() == 1 && byName.containsKey(RoutePlan.DEFAULT)) {
      return named(RoutePlan.DEFAULT);
    }
    String wanted = message.gateway();
    if (wanted != null) {
      return named(wanted.toLowerCase(Locale.ROOT));
    }
    Route best = named(RoutePlan.DEFAULT);
    int longest = -1;
    for (Route route : all()) {
      for (String prefix : route.plan().prefixes()) {
        if (prefix.length() > longest && message.to().address().startsWith(prefix)) {
          best = route;
          longest = prefix.length();
        }
      }
    }
    return best;
  }

  String whyNoRoute(Message message) {
    String wanted = message.gateway();
    return wanted == null
        ? "no gateway serves this number: add it to a gateway's prefixes, or set a default url"
        : "no gateway is named '%s': use one of %s"
            .formatted(Printable.line(wanted, 40), String.join(", ", byName.keySet()));
  }

  @Override
  public void close() {
    all().forEach(route -> route.gateway().close());
  }
}
