package org.textspool.transport;

import static java.util.Objects.requireNonNull;

import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.client.Invocation;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLContext;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.client.utils.HttpClientUtils;
import org.apache.http.conn.ssl.SSLConnectionSocketFactory;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.impl.client.CloseableHttpClient;
import org.jboss.resteasy.client.jaxrs.ClientHttpEngine;
import org.jboss.resteasy.client.jaxrs.internal.ClientInvocation;
import org.jspecify.annotations.Nullable;

/**
 * RESTEasy's engine for gateways. The stock one cannot say whether a failed request had left, and
 * has no limit on a reply's size or total time; an SMS sender needs all three.
 */
final class BoundedEngine implements ClientHttpEngine {
  /** The invocation's property that holds its {@link RequestContext}. */
  static final String EXCHANGE = RequestContext.class.getName();

  static final int LONGEST_REPLY = 64 * 1024;

  private final HttpSettings http;
  private final CloseableHttpClient client;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1,
          task -> {
            Thread thread = new Thread(task, "textspool-timeout");
            thread.setDaemon(true);
            return thread;
          });

  BoundedEngine(HttpSettings http, boolean secure) {
    this.http = http;
    this.client = Connections.open(http, secure);
    timer.setRemoveOnCancelPolicy(true);
  }

  @Override
  public Response invoke(Invocation call) {
    ClientInvocation invocation = (ClientInvocation) call;
    RequestContext context =
        (RequestContext) requireNonNull(invocation.getMutableProperties().get(EXCHANGE));
    HttpUriRequest request = translate(invocation);
    Runnable cutOff =
        () -> {
          context.markTimedOut();
          request.abort();
        };
    Future<?> alarm = timer.schedule(cutOff, http.timeout().toMillis(), TimeUnit.MILLISECONDS);
    try (CloseableHttpResponse response = client.execute(request, context)) {
      return new BufferedReply(invocation, response);
    } catch (IOException e) {
      throw new ProcessingException(e);
    } finally {
      alarm.cancel(false);
    }
  }

  @Override
  public @Nullable SSLContext getSslContext() {
    return http.trust();
  }

  @Override
  public HostnameVerifier getHostnameVerifier() {
    return SSLConnectionSocketFactory.getDefaultHostnameVerifier();
  }

  @Override
  public void close() {
    timer.shutdownNow();
    HttpClientUtils.closeQuietly(client);
  }

  private static HttpUriRequest translate(ClientInvocation invocation) {
    RequestBuilder request =
        RequestBuilder.create(invocation.getMethod()).setUri(invocation.getUri());
    if (invocation.getEntity() instanceof byte[] body) {
      request.setEntity(new ByteArrayEntity(body));
    }
    invocation
        .getHeaders()
        .asMap()
        .forEach((name, values) -> request.setHeader(name, values.get(0)));
    return request.build();
  }
}
