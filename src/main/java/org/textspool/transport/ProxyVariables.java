package org.textspool.transport;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.http.HttpHost;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.conn.util.InetAddressUtils;
import org.jspecify.annotations.Nullable;
import org.textspool.settings.SettingsException;

/** Chooses a proxy from the environment as curl does, but never one for loopback. */
public record ProxyVariables(Map<String, String> environment) {
  private static final Pattern LOOPBACK = Pattern.compile("(.*\\.)?localhost|127(\\.[0-9]+){1,3}");
  private static final Pattern RANGE = Pattern.compile("([^/]+)(?:/([0-9]{1,3}))?");

  /** Whether any address could get a proxy. */
  boolean namesAny() {
    return firstSet("https_proxy", "HTTPS_PROXY", "http_proxy", "all_proxy", "ALL_PROXY")
        .isPresent();
  }

  /** Sends a request of Apache's whole client through its proxy, if it has one. */
  public void applyTo(String url, HttpClientContext context) {
    proxyFor(url)
        .ifPresent(
            proxy -> {
              HttpHost host = Urls.host(proxy);
              context.setRequestConfig(RequestConfig.custom().setProxy(host).build());
              Urls.login(proxy).ifPresent(login -> new ProxyLogin(host, login).offerTo(context));
            });
  }

  /** The proxy's URL, with any login in it. */
  Optional<String> proxyFor(String url) {
    HttpHost target = Urls.host(url);
    // HTTP_PROXY is left out, since a CGI program gets it from its caller's Proxy header.
    Optional<String> variable =
        target.getSchemeName().equals("https")
            ? firstSet("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY")
            : firstSet("http_proxy", "all_proxy", "ALL_PROXY");
    return variable.filter(name -> !isDirect(bare(target.getHostName()))).map(this::urlIn);
  }

  private boolean isDirect(String host) {
    InetAddress address = literal(host);
    String listed = firstSet("no_proxy", "NO_PROXY").map(environment::get).orElse("").strip();
    return LOOPBACK.matcher(host).matches()
        || (address != null && address.isLoopbackAddress())
        || listed.equals("*")
        || Arrays.stream(listed.split("[,\\s]+"))
            .map(ProxyVariables::bare)
            .anyMatch(
                entry ->
                    address == null ? ("." + host).endsWith("." + entry) : isIn(address, entry));
  }

  private String urlIn(String variable) {
    String typed = environment.getOrDefault(variable, "").strip().replaceFirst("/+$", "");
    String url = typed.contains("://") ? typed : "http://" + typed;
    // To go direct would send past a proxy that may be there to keep the traffic in.
    String problem =
        ("%s is not usable: give an http:// proxy with its login percent-encoded, or add the host"
                + " to no_proxy")
            .formatted(variable);
    if (!url.matches("(?i)http://[^/]+")) {
      throw new SettingsException(problem);
    }
    try {
      return Urls.host(Urls.check(url)).getPort() < 0 ? url + ":1080" : url;
    } catch (IllegalArgumentException e) {
      throw new SettingsException(problem);
    }
  }

  private Optional<String> firstSet(String... names) {
    return Stream.of(names)
        .filter(name -> !environment.getOrDefault(name, "").isBlank())
        .findFirst();
  }

  private static String bare(String host) {
    return host.toLowerCase(Locale.ROOT).replaceAll("^\\.|\\.$|[\\[\\]]", "");
  }

  private static boolean isIn(InetAddress address, String entry) {
    Matcher range = RANGE.matcher(entry);
    InetAddress start = range.matches() ? literal(range.group(1)) : null;
    int width = 8 * address.getAddress().length;
    if (start == null || 8 * start.getAddress().length != width) {
      return false;
    }
    int free = range.group(2) == null ? 0 : width - Integer.parseInt(range.group(2));
    return new BigInteger(1, address.getAddress())
            .xor(new BigInteger(1, start.getAddress()))
            .bitLength()
        <= free;
  }

  /** Null for a name, which is never looked up. */
  private static @Nullable InetAddress literal(String host) {
    try {
      return InetAddressUtils.isIPv4Address(host) || InetAddressUtils.isIPv6Address(host)
          ? InetAddress.getByName(host)
          : null;
    } catch (UnknownHostException e) {
      return null;
    }
  }
}
