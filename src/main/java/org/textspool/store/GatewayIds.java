package org.textspool.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the sent message that a receipt means by a gateway's id. SMS centres often spell that
 * differently in the two: in another case, with leading zeros, or in hex against decimal.
 */
record GatewayIds(Transaction tx, String gateway) {
  /** Where ids count up from 1, a short one in the other base is just another message's. */
  private static final int LONG_ENOUGH = 7;

  private static final Pattern PADDING = Pattern.compile("^(0x)?0*(?=.)");

  private record Sent(String message, String gatewayId) {}

  /** The same for ids that differ only in case and leading zeros. */
  static @Nullable String keyOf(@Nullable String id) {
    return id == null ? null : PADDING.matcher(id.toLowerCase(Locale.ROOT)).replaceFirst("");
  }

  /** Our id for the latest message with this very id, or else for the only one that fits it. */
  Optional<String> messageOf(String id) throws IOException {
    String key = requireNonNull(keyOf(id));
    List<Sent> fitting = withKey(key);
    for (Sent sent : fitting) {
      if (sent.gatewayId().equals(id)) {
        return Optional.of(sent.message());
      }
    }
    if (fitting.isEmpty() && (key.length() >= LONG_ENOUGH || !isAnyReplyMissing())) {
      for (String other : inOtherBase(key)) {
        fitting.addAll(withKey(other));
      }
    }
    return fitting.size() == 1 ? Optional.of(fitting.get(0).message()) : Optional.empty();
  }

  /** Gives a message that has just been sent the receipts that came before it. */
  void adoptReceipts(String message, String id) throws IOException {
    String key = requireNonNull(keyOf(id));
    List<String> keys = inOtherBase(key);
    keys.add(key);
    for (String each : keys) {
      for (String early :
          tx.query(
              "SELECT DISTINCT gateway_id FROM receipt WHERE matched = 0 AND gateway = ? AND"
                  + " gateway_key = ?",
              row -> row.text("gateway_id"),
              gateway,
              each)) {
        if (messageOf(early).equals(Optional.of(message))) {
          tx.update(
              "UPDATE receipt SET message = ?, matched = 1 WHERE matched = 0 AND gateway = ? AND"
                  + " gateway_key = ? AND gateway_id = ?",
              message,
              gateway,
              each,
              early);
        }
      }
    }
  }

  private List<Sent> withKey(String key) throws IOException {
    return tx.query(
        "SELECT message, gateway_id FROM delivery WHERE gateway_key = ? AND gateway = ? ORDER BY"
            + " sent_at DESC",
        row -> new Sent(row.text("message"), row.text("gateway_id")),
        key,
        gateway);
  }

  /** The receipt may then be for a message whose id is not known. */
  private boolean isAnyReplyMissing() throws IOException {
    return tx.exists("SELECT 1 FROM message WHERE state = 'sending' AND gateway = ?", gateway)
        || tx.exists(
            "SELECT 1 FROM message WHERE in_doubt > 0 AND state <> 'sent' AND gateway = ?",
            gateway);
  }

  private static List<String> inOtherBase(String key) {
    List<String> others = new ArrayList<>();
    if (key.matches("[0-9a-f]{1,20}")) {
      others.add(new BigInteger(key, 16).toString());
    }
    if (key.matches("[0-9]{1,25}")) {
      others.add(new BigInteger(key).toString(16));
    }
    return others;
  }
}
