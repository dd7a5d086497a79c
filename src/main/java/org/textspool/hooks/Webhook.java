package org.textspool.hooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.HttpResponse;
import org.apache.http.NoHttpResponseException;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.client.methods.HttpPost;
import org.apache.http.client.methods.HttpRequestBase;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.util.EntityUtils;
import org.jspecify.annotations.Nullable;
import org.textspool.settings.SettingsException;
import org.textspool.transport.ProxyVariables;
import org.textspool.transport.RetryAfter;

/**
 * Posts events, or without a URL of its own calls their {@code dlr-url}. Not with the JDK's client,
 * which on Java 17 cannot be made to end its thread.
 */
final class Webhook implements Receiver {
  private static final int LONGEST_REPLY_READ = 8192;
  private static final Duration LONGEST_PAUSE = Duration.ofHours(1);
  private static final Duration FOR_GOOD = Duration.ofDays(36_500);

  private final @Nullable URI url;
  private final @Nullable Signer signer;
  private final Clock clock;
  private final CloseableHttpClient client =
      HttpClients.custom()
          .useSystemProperties()
          .disableRedirectHandling()
          .disableCookieManagement()
          .disableContentCompression()
          .setUserAgent("textspool")
          // The receiver may have closed a kept connection just as it was used again.
          .setRetryHandler(
              (failure, tries, context) -> tries == 1 && failure instanceof NoHttpResponseException)
          .build();
  private volatile @Nullable HttpRequestBase request;

  Webhook(@Nullable URI url, @Nullable Signer signer, Clock clock) {
    this.url = url;
    this.signer = signer;
    this.clock = clock;
  }

  @Override
  public HookResponse deliver(HookEvent event) {
    HttpRequestBase call = requestFor(event);
    String login = call.getURI().getUserInfo();
    if (login != null) {
      call.setHeader(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }
    HttpClientContext context = HttpClientContext.create();
    try {
      new ProxyVariables(System.getenv()).applyTo(call.getURI().toString(), context);
    } catch (SettingsException e) {
      return HookResponse.of(HookResponse.Kind.UNAVAILABLE, String.valueOf(e.getMessage()));
    }
    request = call;
    try (CloseableHttpResponse response = client.execute(call, context)) {
      HttpEntity body = response.getEntity();
      // Reading a short body keeps the connection for the next event.
      if (body != null
          && body.getContentLength() >= 0
          && body.getContentLength() <= LONGEST_REPLY_READ) {
        EntityUtils.consumeQuietly(body);
      }
      return answerTo(response);
    } catch (IOException e) {
      return answerTo(e);
    }
  }

  @Override
  public void abort() {
    Optional.ofNullable(request).ifPresent(HttpRequestBase::abort);
  }

  @Override
  public void close() throws IOException {
    client.close();
  }

  private HttpRequestBase requestFor(HookEvent event) {
    if (url == null || signer == null) {
      return new HttpGet(Objects.requireNonNull(event.dlrUrl()));
    }
    long now = clock.instant().getEpochSecond();
    HttpPost post = new HttpPost(url);
    post.setHeader("Content-Type", "application/json");
    post.setHeader("webhook-id", event.id());
    post.setHeader("webhook-timestamp", Long.toString(now));
    post.setHeader("webhook-signature", signer.sign(event.id(), now, event.body()));
    post.setEntity(new ByteArrayEntity(event.body().getBytes(UTF_8)));
    return post;
  }

  private HookResponse answerTo(HttpResponse response) {
    int status = response.getStatusLine().getStatusCode();
    if (status / 100 == 2) {
      return HookResponse.TAKEN;
    }
    String reason =
        "HTTP " + status + (status / 100 == 3 ? ", and redirects are not followed" : "");
    if (status == 410 && url != null) {
      return new HookResponse(
          HookResponse.Kind.UNAVAILABLE,
          reason + ", so it is off until textspool starts again or its settings change",
          FOR_GOOD);
    }
    Duration asked =
        requireNonNullElse(
            RetryAfter.parse(
                header(response, "Retry-After"), header(response, "Date"), clock.instant()),
            Duration.ZERO);
    HookResponse.Kind kind =
        switch (status) {
          case 429, 503 -> HookResponse.Kind.UNAVAILABLE;
          case 400 -> HookResponse.Kind.BAD_REQUEST;
          case 410, 413, 422 -> HookResponse.Kind.NEVER;
          default -> HookResponse.Kind.FAILED;
        };
    return new HookResponse(
        kind, reason, asked.compareTo(LONGEST_PAUSE) > 0 ? LONGEST_PAUSE : asked);
  }

  /** In our own words, since an exception's would quote the URL. */
  private static HookResponse answerTo(IOException failure) {
    if (failure instanceof UnknownHostException) {
      return HookResponse.of(HookResponse.Kind.UNAVAILABLE, "its host name is unknown");
    }
    if (failure instanceof ConnectException || failure instanceof NoRouteToHostException) {
      return HookResponse.of(HookResponse.Kind.UNAVAILABLE, "no connection could be made");
    }
    if (failure instanceof SSLException) {
      return HookResponse.of(
          HookResponse.Kind.UNAVAILABLE,
          "TLS failed: check its certificate, and that Java trusts the issuer");
    }
    return HookResponse.of(HookResponse.Kind.FAILED, "the connection ended without an HTTP answer");
  }

  private static @Nullable String header(HttpResponse response, String name) {
    Header header = response.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }
}
