package org.textspool.transport;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Settings;

/** The proxy variables that other programs obey. The HTTP library does not, so users are told. */
public final class ProxyVariables {
  private ProxyVariables() {}

  /**
   * What to say at the start of a run, if a variable names a proxy that this gateway will not use.
   */
  public static Optional<String> notice(Map<String, String> environment, Settings own) {
    String url = own.text(GatewayKeys.URL).orElse("https://").strip().toLowerCase(Locale.ROOT);
    if (own.isSet(GatewayKeys.PROXY)
        || url.matches("\\w+://([^/@]*@)?(localhost|127(\\.\\d+){3}|\\[::1])([:/?].*)?")) {
      return Optional.empty();
    }
    return Stream.of(url.startsWith("https") ? "https_proxy" : "http_proxy", "all_proxy")
        .flatMap(name -> Stream.of(name, name.toUpperCase(Locale.ROOT)))
        .filter(name -> !environment.getOrDefault(name, "").isBlank())
        .findFirst()
        .map(
            name ->
                "%s is set, but textspool does not use it: to go through a proxy, set %s"
                    .formatted(name, own.nameOf(GatewayKeys.PROXY)));
  }
}
