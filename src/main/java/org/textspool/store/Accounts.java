package org.textspool.store;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Who may log in to {@code serve}. */
public record Accounts(Transaction tx) {
  public record Account(String name, String role, String passwordSha256, String team) {}

  /** Answers false if the name is taken. */
  public boolean add(Account account) throws IOException {
    return 0
        < tx.update(
            "INSERT INTO account VALUES (?, ?, ?, ?) ON CONFLICT (name) DO NOTHING",
            account.name(),
            account.role(),
            account.passwordSha256(),
            account.team());
  }

  /** Answers false if there was none. */
  public boolean remove(String name) throws IOException {
    return tx.update("DELETE FROM account WHERE name = ?", name) > 0;
  }

  /** Answers false if there is no such user. */
  public boolean setPassword(String name, String sha256) throws IOException {
    return tx.update("UPDATE account SET password_sha256 = ? WHERE name = ?", sha256, name) > 0;
  }

  public Optional<Account> withPassword(String sha256) throws IOException {
    return tx.first("SELECT * FROM account WHERE password_sha256 = ?", Accounts::read, sha256);
  }

  public List<Account> all() throws IOException {
    return tx.query("SELECT * FROM account", Accounts::read);
  }

  private static Account read(Row row) throws SQLException {
    return new Account(
        row.text("name"), row.text("role"), row.text("password_sha256"), row.text("team"));
  }
}
