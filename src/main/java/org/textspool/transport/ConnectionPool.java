package org.textspool.transport;

import java.io.IOException;
import org.apache.http.HttpClientConnection;
import org.apache.http.HttpException;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpRequestWrapper;
import org.apache.http.config.RegistryBuilder;
import org.apache.http.conn.routing.HttpRoute;
import org.apache.http.conn.socket.ConnectionSocketFactory;
import org.apache.http.conn.socket.PlainConnectionSocketFactory;
import org.apache.http.impl.client.DefaultClientConnectionReuseStrategy;
import org.apache.http.impl.client.DefaultConnectionKeepAliveStrategy;
import org.apache.http.impl.client.NoopUserTokenHandler;
import org.apache.http.impl.client.ProxyAuthenticationStrategy;
import org.apache.http.impl.client.TargetAuthenticationStrategy;
import org.apache.http.impl.conn.PoolingHttpClientConnectionManager;
import org.apache.http.impl.execchain.MainClientExec;
import org.apache.http.protocol.HttpContext;
import org.apache.http.protocol.HttpRequestExecutor;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one gateway. It uses only the lowest layer of Apache's client, which connects,
 * tunnels and sends. The layers above it would repeat, redirect or alter a request.
 */
final class ConnectionPool implements AutoCloseable {
  /** Shorter than the five seconds after which common servers close an idle connection. */
  private static final long KEEP_ALIVE_MILLIS = 4000;

  private final ConnectionReuse reuse = new ConnectionReuse();
  private final AddressOrder addresses;
  private final @Nullable TlsSockets tls;
  private final @Nullable ProxyLogin proxyLogin;
  private final HttpRoute route;
  private final RequestConfig config;
  private final PoolingHttpClientConnectionManager pool;
  private final MainClientExec client;

  ConnectionPool(HttpSettings http, HttpHost gateway) {
    boolean secure = gateway.getSchemeName().equals("https");
    addresses = new AddressOrder(http.resolver());
    tls = secure ? new TlsSockets(http.tls()) : null;
    String proxy = http.proxy();
    if (proxy == null) {
      route = new HttpRoute(gateway, null, secure);
      proxyLogin = null;
    } else {
      HttpHost host = Urls.host(proxy);
      route = new HttpRoute(gateway, null, host, secure);
      proxyLogin = Urls.login(proxy).map(login -> new ProxyLogin(host, login)).orElse(null);
    }
    config = config(http, proxyLogin != null);
    RegistryBuilder<ConnectionSocketFactory> sockets =
        RegistryBuilder.<ConnectionSocketFactory>create()
            .register("http", PlainConnectionSocketFactory.INSTANCE);
    if (tls != null) {
      sockets.register("https", tls);
    }
    pool =
        new PoolingHttpClientConnectionManager(
            sockets.build(),
            (anyRoute, anyConfig) -> new GatewayConnection(reuse, addresses),
            addresses);
    pool.setMaxTotal(http.connections());
    pool.setDefaultMaxPerRoute(http.connections());
    pool.setValidateAfterInactivity(-1);
    client =
        new MainClientExec(
            new NotingExecutor(),
            pool,
            DefaultClientConnectionReuseStrategy.INSTANCE,
            ConnectionPool::keepAlive,
            new NoChallenges(),
            ProxyAuthenticationStrategy.INSTANCE,
            NoopUserTokenHandler.INSTANCE);
  }

  /** Such a proxy wants the whole URL in the request line. */
  boolean hasForwardingProxy() {
    return route.getProxyHost() != null && !route.isTunnelled();
  }

  CloseableHttpResponse execute(HttpRequest request, RequestContext context)
      throws IOException, HttpException {
    context.setRequestConfig(config);
    context.setTargetHost(route.getTargetHost());
    if (proxyLogin != null) {
      proxyLogin.offerTo(context);
    }
    try {
      return client.execute(route, HttpRequestWrapper.wrap(request), context, context);
    } catch (IOException e) {
      if (!context.hasLeft()) {
        addresses.noteFailure();
      } else if (tls != null) {
        tls.noteFailure();
      }
      throw e;
    }
  }

  @Override
  public void close() {
    pool.shutdown();
    reuse.close();
  }

  /** The pool's own check, which replaces the deprecated one, skips a connection just released. */
  @SuppressWarnings("deprecation")
  private static RequestConfig config(HttpSettings http, boolean logsIn) {
    return RequestConfig.custom()
        .setConnectTimeout((int) Math.min(http.connectTimeout().toMillis(), Integer.MAX_VALUE))
        .setSocketTimeout(0)
        .setStaleConnectionCheckEnabled(true)
        .setAuthenticationEnabled(logsIn)
        .build();
  }

  private static long keepAlive(HttpResponse response, HttpContext context) {
    long offered =
        response.containsHeader("Keep-Alive")
            ? DefaultConnectionKeepAliveStrategy.INSTANCE.getKeepAliveDuration(response, context)
            : -1;
    return offered < 0 ? KEEP_ALIVE_MILLIS : Math.max(1, Math.min(offered / 2, KEEP_ALIVE_MILLIS));
  }

  /** Notes the moment from which a failure leaves the message in doubt. */
  private static final class NotingExecutor extends HttpRequestExecutor {
    @Override
    protected @Nullable HttpResponse doSendRequest(
        HttpRequest request, HttpClientConnection connection, HttpContext context)
        throws IOException, HttpException {
      if (!request.getRequestLine().getMethod().equals("CONNECT")) {
        ((RequestContext) context).markLeft();
      }
      return super.doSendRequest(request, connection, context);
    }
  }

  /** Credentials go with the first request, so a challenge is a reply and no cue to try again. */
  private static final class NoChallenges extends TargetAuthenticationStrategy {
    @Override
    public boolean isAuthenticationRequested(
        HttpHost host, HttpResponse response, HttpContext context) {
      return false;
    }
  }
}
