package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.http.HttpHost;
import org.apache.http.client.utils.URIUtils;
import org.apache.http.impl.conn.DefaultSchemePortResolver;

/** Checks on the URLs that users give. No message here quotes one, since it may hold a secret. */
public final class Urls {
  private static final Pattern LOGIN = Pattern.compile("^(\\w+://)([^/?#:@]*)(?::([^/?#@]*))?@");

  private Urls() {}

  /** The credentials before a URL's host. */
  record Login(String user, String password) {}

  /** Returns the URL or template unchanged if it is usable. */
  public static String check(String template) {
    String cure = "give an http:// or https:// address, with blanks and such percent-encoded";
    URI uri;
    try {
      uri = new URI(Template.PLACEHOLDER.matcher(template).replaceAll("x"));
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(cure);
    }
    if (!String.valueOf(uri.getScheme()).matches("(?i)https?")
        || !withoutLogin(uri.toString())
            .matches("\\w+://([\\w.-]+|\\[[\\w:.%]+])(:[0-9]{1,5})?([/?].*)?")
        || uri.getPort() > 65_535
        || uri.getPort() == 0) {
      throw new IllegalArgumentException(cure);
    }
    if (uri.getRawFragment() != null || !uri.toASCIIString().equals(uri.toString())) {
      throw new IllegalArgumentException("percent-encode # and all characters outside ASCII");
    }
    if (template.matches("[^/]*//[^/?]*\\{.*")) {
      throw new IllegalArgumentException("a placeholder cannot stand in the host");
    }
    return template;
  }

  /** Opens a plain connection to the first address of a URL's host that takes one. */
  public static Socket connect(String url, int timeoutMillis) throws IOException {
    HttpHost host = host(url);
    int port = DefaultSchemePortResolver.INSTANCE.resolve(host);
    IOException failure = new UnknownHostException(host.getHostName());
    for (InetAddress address : InetAddress.getAllByName(host.getHostName())) {
      Socket socket = new Socket();
      try {
        socket.connect(new InetSocketAddress(address, port), timeoutMillis);
        socket.setSoTimeout(timeoutMillis);
        return socket;
      } catch (IOException e) {
        socket.close();
        failure = e;
      }
    }
    throw failure;
  }

  static Optional<Login> login(String url) {
    Matcher login = LOGIN.matcher(url);
    return login.find()
        ? Optional.of(
            new Login(decode(login.group(2)), decode(requireNonNullElse(login.group(3), ""))))
        : Optional.empty();
  }

  static String withoutLogin(String url) {
    return LOGIN.matcher(url).replaceFirst("$1");
  }

  static HttpHost host(String url) {
    return URIUtils.extractHost(URI.create(withoutLogin(url)));
  }

  private static String decode(String part) {
    return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
  }
}
