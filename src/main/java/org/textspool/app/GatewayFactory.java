package org.textspool.app;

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
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.textspool.group.SharedLimiter;
import org.textspool.pacing.EvenLimiter;
import org.textspool.pacing.Limiter;
import org.textspool.pacing.Pacer;
import org.textspool.pacing.Rate;
import org.textspool.routing.Gateway;
import org.textspool.routing.GatewayPlan;
import org.textspool.routing.Gateways;
import org.textspool.settings.CallbackKeys;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Key;
import org.textspool.settings.Keys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.transport.Transport;
import org.textspool.transport.TransportFactory;

/** Builds the gateways of a run, each with its place among the others and its pace. */
record GatewayFactory(Wiring wiring, Consumer<String> announce) {
  /** Where all gateways are named, these are for each that does not set its own. */
  private static final List<Key> COMMON =
      List.of(GatewayKeys.TIMEOUT, GatewayKeys.CONNECT_TIMEOUT, GatewayKeys.MAX_SEGMENTS);

  Gateways build() {
    Map<String, Settings> byName = settingsByName(wiring.settings());
    String chosen = chosen(wiring.settings());
    List<Gateway> gateways = new ArrayList<>();
    byName.forEach(
        (name, own) -> {
          boolean takesTheRest =
              name.equals(chosen) || (byName.size() == 1 && !own.isSet(GatewayKeys.PREFIXES));
          gateways.add(gateway(plan(name, own, takesTheRest, byName), own));
        });
    return new Gateways(gateways);
  }

  /** Each gateway's own settings. */
  static Map<String, Settings> settingsByName(Settings settings) {
    Map<String, Settings> byName = new LinkedHashMap<>();
    SortedSet<String> names = settings.gatewayNames();
    if (names.contains(GatewayPlan.DEFAULT)) {
      throw new SettingsException("gateway.default.* is not allowed: choose another name");
    }
    if (hasUnnamed(settings)) {
      byName.put(GatewayPlan.DEFAULT, settings);
    } else {
      refuseBareSettings(settings);
    }
    names.forEach(name -> byName.put(name, named(settings, name)));
    return byName;
  }

  /** Empty unless the settings give any gateway a name. */
  static SortedSet<String> namesIn(Settings settings) {
    SortedSet<String> names = settings.gatewayNames();
    if (!names.isEmpty() && hasUnnamed(settings)) {
      names.add(GatewayPlan.DEFAULT);
    }
    return names;
  }

  private static boolean hasUnnamed(Settings settings) {
    SortedSet<String> names = settings.gatewayNames();
    String chosen = chosen(settings);
    return !names.contains(chosen)
        && (names.isEmpty() || !chosen.isEmpty() || settings.isSet(GatewayKeys.URL));
  }

  private static Settings named(Settings settings, String name) {
    Settings own = settings.ofGateway(name);
    for (Key key : hasUnnamed(settings) ? List.<Key>of() : COMMON) {
      own = settings.isSet(key) && !own.isSet(key) ? own.with(key, settings.required(key)) : own;
    }
    return own;
  }

  private static String chosen(Settings settings) {
    return settings.text(GatewayKeys.GATEWAY).orElse("").strip().toLowerCase(Locale.ROOT);
  }

  /** A rate that applied to no gateway would be a nasty surprise. */
  private static void refuseBareSettings(Settings settings) {
    for (Key key : GatewayKeys.unnamed()) {
      if (settings.isSet(key)
          && !key.equals(GatewayKeys.GATEWAY)
          && !COMMON.contains(key)
          && key.exposure() != Key.Exposure.SECRET) {
        throw new SettingsException(
            "%s applies to no gateway, since all are named: set gateway.NAME.%1$s"
                .formatted(key.name()));
      }
    }
  }

  private static GatewayPlan plan(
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

  private Gateway gateway(GatewayPlan plan, Settings own) {

    int workers = wiring.workers();
    Rate rate = plan.rate();
    Limiter limiter = rate == null ? Limiter.UNLIMITED : limiter(plan.name(), rate);
    Pacer pacer =
        new Pacer(rate, limiter, workers, wiring.settings().duration(Keys.RETRY_AFTER_MAX));
    Transport transport = transport(wiring, plan.name(), own, announce);

    if (wiring.settings().isSet(CallbackKeys.PUBLIC_URL)
        && own.isOn(CallbackKeys.RECEIPTS)
        && !own.isSet(CallbackKeys.SECRET)) {
      announce.accept(
          "no receipts are asked for until %s is set; to do without, set %s=false"
              .formatted(own.nameOf(CallbackKeys.SECRET), own.nameOf(CallbackKeys.RECEIPTS)));
    }
    return new Gateway(plan, transport, pacer, wiring.time());
  }

  private Limiter limiter(String gateway, Rate rate) {
    return new DatabaseSettings(wiring.settings()).isShared()
        ? new SharedLimiter((now, length) -> wiring.openStore().book(gateway, now, length), rate)
        : new EvenLimiter(rate);
  }

  static Transport transport(Wiring wiring, String name, Settings own, Consumer<String> announce) {
    boolean unnamed = name.equals(GatewayPlan.DEFAULT);
    Function<Settings, Transport> factory =
        settings ->
            TransportFactory.create(
                name, unnamed ? GatewayKeys.GATEWAY : GatewayKeys.TYPE, settings, wiring.workers());
    List<Path> files = new ArrayList<>(TransportFactory.credentialFiles(own));
    wiring.settings().path(Keys.CONFIG).ifPresent(files::add);
    Supplier<Settings> reread =
        () -> unnamed ? wiring.sources().get() : named(wiring.sources().get(), name);
    return files.isEmpty()
        ? factory.apply(own)
        : new ReloadingTransport(own, files, reread, factory, announce);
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
