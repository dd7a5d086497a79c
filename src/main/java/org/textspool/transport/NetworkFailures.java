package org.textspool.transport;

import static java.util.Objects.requireNonNullElse;

import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.textspool.message.SendResult;
import org.textspool.util.Durations;

/** What an attempt means that ended with an exception in place of a reply. */
final class NetworkFailures {
  /**
   * A server sends these alerts in place of finishing a handshake, so it has acted on no request.
   */
  private static final Pattern CERTIFICATE_ALERT =
      Pattern.compile("Received fatal alert: (\\w*certificate\\w*|unknown_ca)");

  private NetworkFailures() {}

  static SendResult resultOf(RuntimeException failure, RequestContext context, HttpSettings http) {
    Throwable cause = failure;
    boolean untrusted = false;
    boolean refused = false;
    while (cause.getCause() != null) {
      cause = cause.getCause();
      untrusted |=
          cause instanceof CertificateException || cause instanceof SSLPeerUnverifiedException;
      refused |=
          cause instanceof TlsSockets.CertificateRefusedException
              || (cause instanceof SSLException
                  && CERTIFICATE_ALERT.matcher(String.valueOf(cause.getMessage())).find());
    }
    String detail = requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    if (context.isAborted()) {
      String late = "within " + Durations.format(http.timeout());
      return context.hasLeft()
          ? new SendResult.InDoubt("no reply " + late, true)
          : new SendResult.Unreachable("no connection " + late);
    }
    if (untrusted && !context.hasLeft()) {
      return new SendResult.Fatal(
          "its certificate is not trusted; for a private CA set ca-file (" + detail + ")");
    }
    if (refused) {
      String cure =
          http.tls().key() == null
              ? "it demands a client certificate: set client-cert and client-key"
              : "it refuses the client certificate in client-cert";
      return new SendResult.Fatal(cure + " (" + detail + ")");
    }
    if (context.hasLeft()) {
      return new SendResult.InDoubt("the connection broke after the request had left", true);
    }
    if (cause instanceof SocketTimeoutException) {
      return new SendResult.Unreachable(
          "no connection within " + Durations.format(http.connectTimeout()));
    }
    return new SendResult.Unreachable(
        "cannot connect: "
            + (cause instanceof UnknownHostException ? "unknown host " : "")
            + detail);
  }
}
