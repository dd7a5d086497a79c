package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.ws.rs.core.MultivaluedHashMap;
import jakarta.ws.rs.core.MultivaluedMap;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.HttpResponse;
import org.jboss.resteasy.client.jaxrs.internal.ClientInvocation;
import org.jboss.resteasy.client.jaxrs.internal.ClientResponse;

/** A reply that has been read as far as the limits allow, and holds no connection. */
final class BufferedReply extends ClientResponse {
  private final byte[] content;
  private boolean whole = true;
  private InputStream stream;

  /** The other constructor names a class that Open Liberty hides from applications. */
  @SuppressWarnings("deprecation")
  BufferedReply(ClientInvocation invocation, HttpResponse response) {
    super(invocation.getClientConfiguration());
    setProperties(invocation.getMutableProperties());
    setStatus(response.getStatusLine().getStatusCode());
    MultivaluedMap<String, String> headers = new MultivaluedHashMap<>();
    for (Header header : response.getAllHeaders()) {
      headers.add(header.getName(), header.getValue());
    }
    setHeaders(headers);
    content = response.getEntity() == null ? new byte[0] : read(response.getEntity());
    stream = new ByteArrayInputStream(content);
  }

  HttpReply toAnswer(Instant now) {
    Duration retryAfter =
        RetryAfter.parse(getHeaderString("Retry-After"), getHeaderString("Date"), now);
    return new HttpReply(getStatus(), new String(content, UTF_8), whole, retryAfter);
  }

  @Override
  protected InputStream getInputStream() {
    return stream;
  }

  @Override
  protected void setInputStream(InputStream replacement) {
    stream = replacement;
  }

  @Override
  public void releaseConnection() {
    // The engine has done so.
  }

  @Override
  public void releaseConnection(boolean consume) {
    // The engine has done so.
  }

  /** The stream is not closed, since that would read an endless body to its end. */
  private byte[] read(HttpEntity entity) {
    ByteArrayOutputStream read = new ByteArrayOutputStream(256);
    byte[] buffer = new byte[512];
    try {
      InputStream body = entity.getContent();
      for (int count = body.read(buffer); count >= 0 && whole; count = body.read(buffer)) {
        read.write(buffer, 0, count);
        whole = read.size() <= BoundedEngine.LONGEST_REPLY;
      }
    } catch (IOException e) {
      whole = false;
    }
    return read.toByteArray();
  }
}
