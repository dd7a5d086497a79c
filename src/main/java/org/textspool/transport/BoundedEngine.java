package org.textspool.transport;

import static java.util.Objects.requireNonNull;

import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.client.Invocation;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.net.URI;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLContext;
import org.apache.http.HttpException;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.conn.ssl.SSLConnectionSocketFactory;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.message.BasicHttpEntityEnclosingRequest;
import org.apache.http.message.BasicHttpRequest;
import org.jboss.resteasy.client.jaxrs.ClientHttpEngine;
import org.jboss.resteasy.client.jaxrs.internal.ClientInvocation;
import org.jspecify.annotations.Nullable;

/**
 * RESTEasy's engine for one gateway. The stock one cannot say whether a failed request had left,
 * and has no limit on a reply's size or total time; an SMS sender needs all three.
 */
final class BoundedEngine implements ClientHttpEngine {
  /** The invocation's property that holds its {@link RequestContext}. */
  static final String CONTEXT = RequestContext.class.getName();

  private final String hostHeader;
  private final ConnectionPool connections;
  private final Watchdog watchdog;

  BoundedEngine(HttpSettings http, HttpHost gateway) {
    hostHeader = gateway.toHostString();
    connections = new ConnectionPool(http, gateway);
    watchdog = new Watchdog(http.timeout());
  }

  @Override
  public Response invoke(Invocation call) {
    ClientInvocation invocation = (ClientInvocation) call;
    RequestContext context =
        (RequestContext) requireNonNull(invocation.getConfiguration().getProperty(CONTEXT));
    watchdog.add(context);
    try (CloseableHttpResponse response = connections.execute(translate(invocation), context)) {
      return new BufferedReply(invocation, response);
    } catch (IOException | HttpException e) {
      throw new ProcessingException(e);
    } finally {
      watchdog.remove(context);
    }
  }

  @Override
  public @Nullable SSLContext getSslContext() {
    return null;
  }

  @Override
  public HostnameVerifier getHostnameVerifier() {
    return SSLConnectionSocketFactory.getDefaultHostnameVerifier();
  }

  @Override
  public void close() {
    watchdog.close();
    connections.close();
  }

  private HttpRequest translate(ClientInvocation invocation) {
    String method = invocation.getMethod();
    String target = target(invocation.getUri());
    HttpRequest request;
    if (method.equals("GET")) {
      request = new BasicHttpRequest(method, target);
    } else {
      byte[] body = invocation.getEntity() instanceof byte[] given ? given : new byte[0];
      BasicHttpEntityEnclosingRequest withBody =
          new BasicHttpEntityEnclosingRequest(method, target);
      withBody.setEntity(new ByteArrayEntity(body));
      withBody.addHeader("Content-Length", Integer.toString(body.length));
      request = withBody;
    }
    request.addHeader("Host", hostHeader);
    request.addHeader("Connection", "Keep-Alive");
    request.addHeader("User-Agent", "textspool");
    invocation
        .getHeaders()
        .asMap()
        .forEach((name, values) -> request.setHeader(name, values.get(0)));
    return request;
  }

  private String target(URI uri) {
    String path = uri.getRawPath().isEmpty() ? "/" : uri.getRawPath();
    String local = uri.getRawQuery() == null ? path : path + "?" + uri.getRawQuery();
    return connections.hasForwardingProxy() ? "http://" + hostHeader + local : local;
  }
}
