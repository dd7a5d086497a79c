package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Receipt;
import org.textspool.settings.CallbackKeys;
import org.textspool.settings.Settings;
import org.textspool.util.BadInputException;

/** Checks and reads the calls of one gateway that has a {@code callback-secret}. */
public final class Callbacks {
  private final CallbackDialect dialect;
  private final String secret;
  private final Wording wording;

  Callbacks(CallbackDialect dialect, String secret, Wording wording) {
    this.dialect = dialect;
    this.secret = secret;
    this.wording = wording;
  }

  /** The route of a gateway's {@code receipt} or {@code incoming}, if {@code public-url} is set. */
  public static Optional<String> publicUrl(Settings settings, String gateway, String route) {
    return settings
        .general()
        .parsed(CallbackKeys.PUBLIC_URL, Callbacks::base)
        .map(base -> base + "/callbacks/" + gateway + "/" + route);
  }

  /** Reads no byte of the body until the secret has been seen. */
  public Call admit(Call.Head head, InputStream body)
      throws ForgedCallException, OversizedCallException, BadInputException, IOException {
    String token =
        new FormFields(head.query())
            .bytes("token")
            .map(given -> new String(given, UTF_8))
            .orElse("");
    if (!Signatures.same(token, secret)) {
      throw new ForgedCallException("the token in the query is not the gateway's callback-secret");
    }
    byte[] bytes = body.readNBytes(dialect.longestCall() + 1);
    if (bytes.length > dialect.longestCall()) {
      throw new OversizedCallException(dialect.longestCall());
    }
    Call call = new Call(head, bytes);
    Optional<String> fault = dialect.signatureFault(call);
    if (fault.isPresent()) {
      throw new ForgedCallException(fault.get());
    }
    return call;
  }

  /** Leaves out those that name no message. */
  public List<Receipt> receipts(Call call) throws BadInputException {
    return dialect.receipts(call).stream()
        .filter(receipt -> receipt.id() != null || receipt.gatewayId() != null)
        .map(wording::receipt)
        .toList();
  }

  public List<IncomingMessage> incoming(Call call) throws BadInputException {
    return dialect.incoming(call);
  }

  public Answer answer() {
    return dialect.answer();
  }

  private static String base(String typed) {
    if (!Urls.check(typed).matches("[^?@{%]*")) {
      throw new IllegalArgumentException(
          "give only the scheme, host and path, such as https://sms.example/textspool");
    }
    return typed.replaceFirst("/+$", "");
  }
}
