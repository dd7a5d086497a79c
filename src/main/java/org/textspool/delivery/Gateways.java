package org.textspool.delivery;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.util.Printable;

/** The gateways of a run, and which one a message belongs to. */
public final class Gateways implements AutoCloseable {
  private final Map<String, Gateway> byName = new LinkedHashMap<>();

  /** Every fallback must name one of these routes, and no chain of them may be a circle. */
  public Gateways(List<Gateway> routes) {
    routes.forEach(route -> byName.put(route.plan().name(), route));
  }

  public Collection<Gateway> all() {
    return byName.values();
  }

  @Nullable Gateway named(@Nullable String name) {
    return byName.get(name);
  }

  @Nullable Gateway fallbackOf(Gateway route) {
    return named(route.plan().fallback());
  }

  /** The one that it names, or that with the longest matching prefix, or else the default. */
  @Nullable Gateway of(Message message) {
    if (byName.size() == 1 && byName.containsKey(GatewayPlan.DEFAULT)) {
      return named(GatewayPlan.DEFAULT);
    }
    String wanted = message.gateway();
    if (wanted != null) {
      return named(wanted.toLowerCase(Locale.ROOT));
    }
    Gateway best = named(GatewayPlan.DEFAULT);
    int longest = -1;
    for (Gateway route : all()) {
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
