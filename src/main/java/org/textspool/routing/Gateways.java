package org.textspool.routing;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.util.Printable;

/** The configured gateways, and which of them a message may use. */
public final class Gateways implements AutoCloseable {
  private final Map<String, Gateway> byName = new LinkedHashMap<>();

  /** Every fallback must name one of these, and no chain of them may be a circle. */
  public Gateways(List<Gateway> gateways) {
    gateways.forEach(gateway -> byName.put(gateway.plan().name(), gateway));
  }

  public Collection<Gateway> all() {
    return byName.values();
  }

  /** With several gateways, one more worker stands by for when the others hang on one of them. */
  public int spareWorkers() {
    return byName.size() > 1 ? 1 : 0;
  }

  public @Nullable Gateway named(@Nullable String name) {
    return byName.get(name);
  }

  /** The one that it names, or that with the longest matching prefix, or else the default. */
  public @Nullable Gateway of(Message message) {
    Gateway best = named(GatewayPlan.DEFAULT);
    if (best != null && byName.size() == 1) {
      return best;
    }
    String wanted = message.gateway();
    if (wanted != null) {
      return named(wanted.toLowerCase(Locale.ROOT));
    }
    return byPrefix(all(), message, best);
  }

  /** As {@link #of}, where the first of these that has no prefixes stands for the default. */
  public @Nullable Gateway among(List<String> names, Message message) {
    List<Gateway> some = names.stream().map(byName::get).filter(Objects::nonNull).toList();
    return byPrefix(
        some,
        message,
        some.stream()
            .filter(gateway -> gateway.plan().prefixes().isEmpty())
            .findFirst()
            .orElse(null));
  }

  private static @Nullable Gateway byPrefix(
      Collection<Gateway> some, Message message, @Nullable Gateway otherwise) {
    Gateway best = otherwise;
    int longest = -1;
    for (Gateway gateway : some) {
      for (String prefix : gateway.plan().prefixes()) {
        if (prefix.length() > longest && message.to().address().startsWith(prefix)) {
          best = gateway;
          longest = prefix.length();
        }
      }
    }
    return best;
  }

  /** The gateway, and then each of its fallbacks that may and can carry the message. */
  public List<Gateway> withFallbacks(Gateway first, Message message, Predicate<Gateway> allowed) {
    List<Gateway> route = new ArrayList<>(List.of(first));
    for (Gateway next = named(first.plan().fallback());
        next != null;
        next = named(next.plan().fallback())) {
      if (allowed.test(next) && next.transport().refusal(message).isEmpty()) {
        route.add(next);
      }
    }
    return List.copyOf(route);
  }

  /** The wanted name is null if the message leaves the choice to its number. */
  public String whyNone(@Nullable String wanted) {
    return wanted == null
        ? "no gateway serves this number: add it to a gateway's prefixes, or set a default url"
        : "no gateway is named '%s': use one of %s"
            .formatted(Printable.line(wanted, 40), String.join(", ", byName.keySet()));
  }

  public List<Gateway.Snapshot> snapshots() {
    return all().stream().map(Gateway::snapshot).toList();
  }

  public boolean allRefuseAccount() {
    return all().stream().allMatch(Gateway::refusesAccount);
  }

  /** Why those that are down are. */
  public String problems() {
    return all().stream()
        .flatMap(gateway -> gateway.problem().stream())
        .collect(Collectors.joining("; "));
  }

  @Override
  public void close() {
    all().forEach(gateway -> gateway.transport().close());
  }
}
