package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.WebTarget;
import jakarta.ws.rs.core.MultivaluedHashMap;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jboss.resteasy.client.jaxrs.internal.ClientInvocation;
import org.jboss.resteasy.client.jaxrs.internal.LocalResteasyProviderFactory;
import org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl;

/** RESTEasy Client for one gateway. */
final class GatewayClient implements AutoCloseable {
  private static final MultivaluedMap<String, Object> NO_HEADERS = new MultivaluedHashMap<>();

  private final URI usualUri;
  private final Client client;
  private final WebTarget target;

  /** Each new invocation copies the client's whole configuration twice, so they are used again. */
  private final Deque<ClientInvocation> idle = new ConcurrentLinkedDeque<>();

  /**
   * @param url that of any one request, since all go to the same host
   */
  GatewayClient(HttpSettings http, String url) {
    usualUri = URI.create(url);
    // Not ClientBuilder.newBuilder(): Open Liberty's builder swaps in an engine that retries.
    // Bodies come as bytes, so an empty set of providers spares the search for all of them.
    client =
        new ResteasyClientBuilderImpl()
            .providerFactory(new LocalResteasyProviderFactory())
            .httpEngine(new BoundedEngine(http, Urls.host(url)))
            .build();
    target = client.target("http://gateway.invalid/");
    idle.push(newInvocation());
  }

  HttpReply send(Request request, RequestContext context) {
    ClientInvocation invocation = requireNonNullElseGet(idle.poll(), this::newInvocation);
    invocation.setMethod(request.method());
    // Set past RESTEasy's URI builder, which would read the URL as a template and escape it anew.
    invocation.setUri(
        request.url().equals(usualUri.toString()) ? usualUri : URI.create(request.url()));
    invocation.getHeaders().setHeaders(NO_HEADERS);
    request.headers().forEach(invocation.getHeaders()::header);
    String body = request.body();
    invocation.setEntityObject(body == null ? null : body.getBytes(UTF_8));
    try (Response response = invocation.property(BoundedEngine.CONTEXT, context).invoke()) {
      return ((BufferedReply) response).toReply();
    } finally {
      idle.push(invocation);
    }
  }

  @Override
  public void close() {
    client.close();
  }

  private ClientInvocation newInvocation() {
    return (ClientInvocation) target.request().build("GET");
  }
}
