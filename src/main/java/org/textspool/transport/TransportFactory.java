package org.textspool.transport;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.http.conn.DnsResolver;
import org.textspool.settings.CallbackKeys;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Key;
import org.textspool.settings.Settings;

/** Builds a transport from one gateway's settings. Opens no connection. */
public final class TransportFactory {
  private TransportFactory() {}

  /**
   * @param name the gateway's name, which is also its type if that is built in and none is set
   * @param kind the key that gives its type
   */
  public static Transport create(String name, Key kind, Settings own, int connections) {
    return create(name, kind, own, connections, InetAddress::getAllByName);
  }

  /**
   * The files that {@link #create} reads. After a change to one, the transport must be built anew.
   */
  public static List<Path> credentialFiles(Settings own) {
    return Stream.of(
            GatewayKeys.PASSWORD_FILE,
            GatewayKeys.TOKEN_FILE,
            GatewayKeys.CLIENT_CERT,
            GatewayKeys.CLIENT_KEY,
            GatewayKeys.CA_FILE)
        .flatMap(key -> own.path(key).stream())
        .toList();
  }

  static Transport create(
      String name, Key kind, Settings own, int connections, DnsResolver resolver) {
    Account account = new Account(name, own);
    Dialect dialect = dialect(name, kind, own, account);
    ProxyVariables variables = new ProxyVariables(System.getenv());
    if (!own.isSet(GatewayKeys.PROXY) && variables.namesAny()) {
      Optional<String> proxy = variables.proxyFor(dialect.request(Outgoing.SAMPLE).url());
      if (proxy.isPresent()) {
        // As a setting, so that its login is masked like any other.
        return create(name, kind, own.with(GatewayKeys.PROXY, proxy.get()), connections, resolver);
      }
    }
    if (own.isSet(CallbackKeys.SIGNING_SECRET) && !dialect.callbacks().signs()) {
      throw own.wrong(
          CallbackKeys.SIGNING_SECRET, "no signature of this gateway is known: remove it");
    }
    HttpSettings http =
        new HttpSettings(
            connections,
            own.positiveDuration(GatewayKeys.TIMEOUT),
            own.positiveDuration(GatewayKeys.CONNECT_TIMEOUT),
            Tls.read(own),
            account.find("proxy").orElse(null),
            resolver);
    if (String.valueOf(http.proxy()).regionMatches(true, 0, "https", 0, 5)) {
      throw own.wrong(GatewayKeys.PROXY, "give an http:// proxy; HTTPS is tunnelled through it");
    }
    int maxSegments =
        own.isSet(GatewayKeys.MAX_SEGMENTS)
            ? own.number(GatewayKeys.MAX_SEGMENTS, 1, 255)
            : dialect.usualMaxSegments();
    return new HttpTransport(dialect, http, account, maxSegments);
  }

  private static Dialect dialect(String name, Key kind, Settings own, Account account) {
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
}
