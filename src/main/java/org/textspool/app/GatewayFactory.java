package org.textspool.app;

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
import org.textspool.delivery.Gateway;
import org.textspool.delivery.GatewayPlan;
import org.textspool.delivery.Gateways;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Pacer;
import org.textspool.pacing.Rate;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Key;
import org.textspool.settings.Keys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.transport.TransportFactory;

/** Builds the gateways of a run, each with its place among the others and its pace. */
record GatewayFactory(Settings settings, int workers, BiFunction<String, Rate, Limiter> limiters) {
  Gateways build() {
    Map<String, Settings> byName = new LinkedHashMap<>();
    SortedSet<String> names = settings.gatewayNames();
    String chosen = settings.text(GatewayKeys.GATEWAY).orElse("").strip().toLowerCase(Locale.ROOT);
    if (names.contains(GatewayPlan.DEFAULT)) {
      throw new SettingsException("gateway.default.* is not allowed: choose another name");
    }
    if (!names.contains(chosen)
        && (names.isEmpty() || !chosen.isEmpty() || settings.isSet(GatewayKeys.URL))) {
      byName.put(GatewayPlan.DEFAULT, settings);
    } else {
      refuseBareSettings();
    }
    names.forEach(name -> byName.put(name, settings.ofGateway(name)));
    List<Gateway> routes = new ArrayList<>();
    byName.forEach(
        (name, own) -> {
          boolean takesTheRest =
              name.equals(chosen) || (byName.size() == 1 && !own.isSet(GatewayKeys.PREFIXES));
          routes.add(route(plan(name, own, takesTheRest, byName), own));
        });
    return new Gateways(routes);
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

  private GatewayPlan plan(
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
            own.parsed(GatewayKeys.PREFIXES, GatewayFactory::prefixes).orElse(List.of()));
    if (takesTheRest) {
      prefixes.add("");
    }
    return new GatewayPlan(
        name,
        prefixes,
        fallbackOf(own).orElse(null),
        own.parsed(GatewayKeys.RATE, Rate::parse).orElse(null),
        own.choice(GatewayKeys.RATE_UNIT, "messages", "segments").equals("segments"),
        own.number(GatewayKeys.MAX_REJECTIONS, 0, 100_000_000));
  }

  private Gateway route(GatewayPlan plan, Settings own) {
    Key kind = plan.name().equals(GatewayPlan.DEFAULT) ? GatewayKeys.GATEWAY : GatewayKeys.TYPE;
    Rate rate = plan.rate();
    Limiter limiter = rate == null ? Limiter.UNLIMITED : limiters.apply(plan.name(), rate);
    return new Gateway(
        plan,
        TransportFactory.create(plan.name(), kind, own, workers),
        new Pacer(rate, limiter, workers, settings.duration(Keys.RETRY_AFTER_MAX)));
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
