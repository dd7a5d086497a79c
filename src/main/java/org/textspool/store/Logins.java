package org.textspool.store;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/** The browsers that are signed in. A login ends with the password that it was made with. */
public record Logins(Transaction tx) {
  public void add(String tokenSha256, String passwordSha256, Instant now, Instant until)
      throws IOException {
    tx.update("DELETE FROM login WHERE keep_until <= ?", now);
    tx.update("INSERT INTO login VALUES (?, ?, ?)", tokenSha256, passwordSha256, until);
  }

  public Optional<String> passwordOf(String tokenSha256, Instant now) throws IOException {
    return tx.first(
        "SELECT password_sha256 FROM login WHERE token_sha256 = ? AND keep_until > ?",
        row -> row.text("password_sha256"),
        tokenSha256,
        now);
  }

  public void remove(String tokenSha256) throws IOException {
    tx.update("DELETE FROM login WHERE token_sha256 = ?", tokenSha256);
  }
}
