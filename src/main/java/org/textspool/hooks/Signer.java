package org.textspool.hooks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.crypto.spec.SecretKeySpec;
import org.textspool.transport.Signatures;

/**
 * Signs as Standard Webhooks describes: with each key, since there are two while one is replaced.
 */
record Signer(List<SecretKeySpec> keys) {
  private static final String ALGORITHM = "HmacSHA256";
  private static final Pattern SECRET =
      Pattern.compile(
          "whsec_((?:[A-Za-z0-9+/]{4}){8,}(?:[A-Za-z0-9+/]{2}(?:==)?|[A-Za-z0-9+/]{3}=?)?)");

  /** Takes secrets with blanks between them. */
  static Signer parse(String secrets) {
    List<SecretKeySpec> keys = new ArrayList<>();
    for (String secret : secrets.split("\\s+", -1)) {
      Matcher parts = SECRET.matcher(secret);
      if (!parts.matches()) {
        throw new IllegalArgumentException(
            "give whsec_ and at least 24 random bytes in Base64, as from: echo whsec_$(openssl rand"
                + " -base64 32)");
      }
      keys.add(new SecretKeySpec(Base64.getDecoder().decode(parts.group(1)), ALGORITHM));
    }
    return new Signer(List.copyOf(keys));
  }

  String sign(String id, long timestamp, String body) {
    byte[] content = (id + "." + timestamp + "." + body).getBytes(UTF_8);
    return keys.stream()
        .map(key -> "v1," + Base64.getEncoder().encodeToString(Signatures.hmac(key, content)))
        .collect(Collectors.joining(" "));
  }
}
