package org.textspool.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.BiFunction;
import org.textspool.delivery.Route;
import org.textspool.delivery.RoutePlan;
import org.textspool.delivery.Routes;
import org.textspool.gateway.Account;
import org.textspool.gateway.CustomDialect;
import org.textspool.gateway.Dialect;
import org.textspool.gateway.HttpGateway;
import org.textspool.gateway.Link;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Pacer;
import org.textspool.pacing.Rate;

/** Builds the gateways of a run, each with its place among the others and its pace. */
record RouteSettings(Settings settings, int workers, BiFunction<String, Rate, Limiter> limiters) {
  Routes build() {
    Map<String, Settings> byName = new LinkedHashMap<>();
    SortedSet<String> names = settings.gatewayNames();
    String chosen = settings.text(GatewayKeys.GATEWAY).orElse("").strip().toLowerCase(Locale.ROOT);
    if (names.contains(RoutePlan.DEFAULT)) {
      throw new SettingsException("gateway.default.* is not allowed: choose another name");
    }
    if (!names.contains(chosen)
        && (names.isEmpty() || !chosen.isEmpty() || settings.isSet(GatewayKeys.URL))) {
      byName.put(RoutePlan.DEFAULT, settings);
    } else {
      refuseBareSettings();
    }
    names.forEach(name -> byName.put(name, settings.ofGateway(name)));
    List<Route> routes = new ArrayList<>();
    byName.forEach(
        (name, own) -> {
          boolean takesTheRest =
              name.equals(chosen) || (byName.size() == 1 && !own.isSet(GatewayKeys.PREFIXES));
          routes.add(route(plan(name, own, takesTheRest, byName), own));
        });
    return new Routes(routes);
  }

  /** A rate that applied to no gateway would be a nasty surprise. */
  private void refuseBareSettings() {
    for (Key key : GatewayKeys.unnamed()) {
      if (settings.isSet(key)
          && !key.equals(GatewayKeys.GATEWAY)
          && key.exposure() != Key.Exposure.SECRET) {
        throw new SettingsException(
            "%s applies to no gateway, since all are named: set gateway.NAME.%1$s"
                .formatted(key.name()));
      }
    }
  }

  private RoutePlan plan(
      String name, Settings own, boolean takesTheRest, Map<String, Settings> all) {
    Set<String> chain = new HashSet<>(Set.of(name));
    for (Settings link = own; link.isSet(GatewayKeys.FALLBACK); ) {
      String next = fallbackOf(link).orElseThrow();
      Settings target = all.get(next);
      if (target == null || !chain.add(next)) {
        throw link.wrong(
            GatewayKeys.FALLBACK,
            "name another configured gateway, which does not lead back to this one");
      }
      link = target;
    }
    List<String> prefixes =
        new ArrayList<>(
            own.parsed(GatewayKeys.PREFIXES, RouteSettings::prefixes).orElse(List.of()));
    if (takesTheRest) {
      prefixes.add("");
    }
    return new RoutePlan(
        name,
        prefixes,
        fallbackOf(own).orElse(null),
        own.parsed(GatewayKeys.RATE, Rate::parse).orElse(null),
        own.choice(GatewayKeys.RATE_UNIT, "messages", "segments").equals("segments"),
        own.number(GatewayKeys.MAX_REJECTIONS, 0, 100_000_000));
  }

  private Route route(RoutePlan plan, Settings own) {
    Account account = new GatewayAccount(own);
    Dialect dialect = dialect(plan.name(), own, account);
    Link link =
        new Link(
            workers,
            own.positiveDuration(GatewayKeys.TIMEOUT),
            own.parsed(GatewayKeys.CA_FILE, file -> Link.trusting(Path.of(file))).orElse(null),
            account.find("proxy").orElse(null));
    if (String.valueOf(link.proxy()).regionMatches(true, 0, "https", 0, 5)) {
      throw own.wrong(GatewayKeys.PROXY, "give an http:// proxy; HTTPS is tunnelled through it");
    }
    int maxSegments =
        own.isSet(GatewayKeys.MAX_SEGMENTS)
            ? own.number(GatewayKeys.MAX_SEGMENTS, 1, 255)
            : dialect.usualMaxSegments();
    Rate rate = plan.rate();
    Limiter limiter = rate == null ? Limiter.UNLIMITED : limiters.apply(plan.name(), rate);
    return new Route(
        plan,
        new HttpGateway(dialect, link, account, maxSegments),
        new Pacer(rate, limiter, workers, settings.duration(Keys.RETRY_AFTER_MAX)));
  }

  private static Dialect dialect(String name, Settings own, Account account) {
    Key kind = name.equals(RoutePlan.DEFAULT) ? GatewayKeys.GATEWAY : GatewayKeys.TYPE;
    String type = own.text(kind).orElse(name).strip().toLowerCase(Locale.ROOT);
    Optional<Dialect> builtIn = Dialect.builtIn(type, account);
    if (builtIn.isEmpty() && own.isSet(kind) && !type.equals("custom")) {
      throw own.wrong(
          kind, "choose one of " + GatewayKeys.KINDS + ", or leave it out for a plain URL");
    }
    for (Key key : GatewayKeys.CUSTOM) {
      if (builtIn.isPresent() && own.isSet(key)) {
        throw own.wrong(key, "it is for custom gateways, and " + type + " is built in");
      }
    }
    return builtIn.orElseGet(() -> new CustomDialect(account));
  }

  private static Optional<String> fallbackOf(Settings own) {
    return own.parsed(GatewayKeys.FALLBACK, name -> name.toLowerCase(Locale.ROOT));
  }

  private static List<String> prefixes(String typed) {
    List<String> prefixes = List.of(typed.replaceAll("\\s", "").split(","));
    if (!prefixes.stream().allMatch(prefix -> prefix.matches("\\+[0-9]*"))) {
      throw new IllegalArgumentException("give beginnings of numbers, such as +44,+3531");
    }
    return prefixes;
  }
}
