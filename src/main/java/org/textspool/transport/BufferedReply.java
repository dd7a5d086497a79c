package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.HttpResponse;
import org.apache.http.client.entity.DeflateDecompressingEntity;
import org.apache.http.client.entity.GzipDecompressingEntity;
import org.jboss.resteasy.client.jaxrs.internal.ClientInvocation;
import org.jboss.resteasy.client.jaxrs.internal.ClientResponse;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Decoding;

/** A reply that has been read as far as the limits allow, and holds no connection. */
final class BufferedReply extends ClientResponse {
  private static final int LONGEST_BODY = 64 * 1024;

  private final byte[] content;
  private final @Nullable Duration retryAfter;
  private boolean whole = true;
  private InputStream stream;

  /** The other constructor names a class that Open Liberty hides from applications. */
  @SuppressWarnings("deprecation")
  BufferedReply(ClientInvocation invocation, HttpResponse response) {
    super(invocation.getClientConfiguration());
    setStatus(response.getStatusLine().getStatusCode());
    String wait = header(response, "Retry-After");
    retryAfter =
        wait == null ? null : RetryAfter.parse(wait, header(response, "Date"), Instant.now());
    content = response.getEntity() == null ? new byte[0] : read(unpacked(response.getEntity()));
    stream = new ByteArrayInputStream(content);
  }

  HttpReply toReply() {
    String body = new String(content, Decoding.marked(content).orElse(UTF_8));
    return new HttpReply(
        getStatus(), body.startsWith("\uFEFF") ? body.substring(1) : body, whole, retryAfter);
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

  private static @Nullable String header(HttpResponse response, String name) {
    Header header = response.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  /** No request asks for compression, but some servers compress all the same. */
  private static HttpEntity unpacked(HttpEntity entity) {
    Header encoding = entity.getContentEncoding();
    return switch (encoding == null ? "" : encoding.getValue().toLowerCase(Locale.ROOT)) {
      case "gzip", "x-gzip" -> new GzipDecompressingEntity(entity);
      case "deflate" -> new DeflateDecompressingEntity(entity);
      default -> entity;
    };
  }

  /** The stream is not closed, since that would read an endless body to its end. */
  private byte[] read(HttpEntity entity) {
    ByteArrayOutputStream read = new ByteArrayOutputStream(256);
    byte[] buffer = new byte[512];
    try {
      InputStream body = entity.getContent();
      for (int count = body.read(buffer); count >= 0 && whole; count = body.read(buffer)) {
        read.write(buffer, 0, count);
        whole = read.size() <= LONGEST_BODY;
      }
    } catch (IOException e) {
      whole = false;
    }
    return read.toByteArray();
  }
}
