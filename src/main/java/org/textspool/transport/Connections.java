package org.textspool.transport;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.apache.http.HttpClientConnection;
import org.apache.http.HttpException;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.UsernamePasswordCredentials;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.utils.URIUtils;
import org.apache.http.config.ConnectionConfig;
import org.apache.http.config.MessageConstraints;
import org.apache.http.config.RegistryBuilder;
import org.apache.http.conn.socket.ConnectionSocketFactory;
import org.apache.http.conn.socket.PlainConnectionSocketFactory;
import org.apache.http.conn.ssl.SSLConnectionSocketFactory;
import org.apache.http.conn.util.PublicSuffixMatcher;
import org.apache.http.impl.client.BasicCredentialsProvider;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.DefaultConnectionKeepAliveStrategy;
import org.apache.http.impl.client.HttpClientBuilder;
import org.apache.http.impl.client.TargetAuthenticationStrategy;
import org.apache.http.impl.conn.PoolingHttpClientConnectionManager;
import org.apache.http.protocol.HttpContext;
import org.apache.http.protocol.HttpRequestExecutor;
import org.jspecify.annotations.Nullable;

/** Builds an HTTP client that never repeats, redirects or alters a request by itself. */
final class Connections {
  /** A connection that the gateway has closed would put the next message in doubt. */
  private static final int CHECK_AFTER_MILLIS = 20;

  /** Shorter than the five seconds after which common servers close an idle connection. */
  private static final long KEEP_ALIVE_MILLIS = 4000;

  private Connections() {}

  static CloseableHttpClient open(HttpSettings http, boolean secure) {
    RegistryBuilder<ConnectionSocketFactory> sockets =
        RegistryBuilder.<ConnectionSocketFactory>create()
            .register("http", PlainConnectionSocketFactory.INSTANCE);
    if (secure) {
      SSLContext trust = http.trust();
      sockets.register(
          "https",
          trust == null
              ? SSLConnectionSocketFactory.getSocketFactory()
              : new SSLConnectionSocketFactory(trust));
    }
    PoolingHttpClientConnectionManager pool =
        new PoolingHttpClientConnectionManager(sockets.build());
    pool.setDefaultConnectionConfig(
        ConnectionConfig.custom()
            .setMessageConstraints(
                MessageConstraints.custom()
                    .setMaxLineLength(16 * 1024)
                    .setMaxHeaderCount(200)
                    .build())
            .build());
    pool.setMaxTotal(http.connections());
    pool.setDefaultMaxPerRoute(http.connections());
    pool.setValidateAfterInactivity(CHECK_AFTER_MILLIS);
    HttpClientBuilder client =
        HttpClientBuilder.create()
            .setConnectionManager(pool)
            .setPublicSuffixMatcher(new PublicSuffixMatcher(List.of(), null))
            .setRequestExecutor(new NotingExecutor())
            .setKeepAliveStrategy(Connections::keepAlive)
            .setDefaultRequestConfig(RequestConfig.custom().setNormalizeUri(false).build())
            .setTargetAuthenticationStrategy(new NoChallenges())
            .setUserAgent("textspool")
            .disableAutomaticRetries()
            .disableRedirectHandling()
            .disableCookieManagement()
            .disableContentCompression()
            .disableConnectionState();
    String proxy = http.proxy();
    if (proxy == null) {
      return client.disableAuthCaching().build();
    }
    HttpHost host = URIUtils.extractHost(URI.create(Urls.withoutLogin(proxy)));
    BasicCredentialsProvider logins = new BasicCredentialsProvider();
    Urls.login(proxy)
        .ifPresent(
            login ->
                logins.setCredentials(
                    new AuthScope(host),
                    new UsernamePasswordCredentials(login.user(), login.password())));
    return client.setProxy(host).setDefaultCredentialsProvider(logins).build();
  }

  private static long keepAlive(HttpResponse response, HttpContext context) {
    long offered =
        DefaultConnectionKeepAliveStrategy.INSTANCE.getKeepAliveDuration(response, context);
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

  /** Credentials go with the first request, so a challenge is an answer and no cue to try again. */
  private static final class NoChallenges extends TargetAuthenticationStrategy {
    @Override
    public boolean isAuthenticationRequested(
        HttpHost host, HttpResponse response, HttpContext context) {
      return false;
    }
  }
}
