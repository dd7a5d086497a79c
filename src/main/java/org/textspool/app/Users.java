package org.textspool.app;

import java.io.IOException;
import java.security.Principal;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.textspool.store.Accounts;
import org.textspool.store.Database;
import org.textspool.store.DatabaseException;
import org.textspool.store.Logins;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/**
 * Who may log in to {@code serve}. Each login asks the database, so that a change holds at once and
 * on every node. A password is 192 random bits, which nobody can guess from a fast hash.
 */
public final class Users {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._@-]{0,63}");
  private static final int PASSWORD_BYTES = 24;
  private static final Duration SIGNED_IN_FOR = Duration.ofHours(12);

  private final Database database;

  /** By the password's hash. Messages and callbacks are still taken while the database is away. */
  private final Map<String, User> lastSeen = new ConcurrentHashMap<>();

  /**
   * @param team empty for none
   */
  public record User(String name, Role role, String team) implements Principal {
    @Override
    public String getName() {
      return name;
    }
  }

  public Users(Database database) {
    this.database = database;
  }

  /** Returns the password, which is not stored. */
  public String add(String name, Role role, String team) throws IOException, BadInputException {
    if (!NAME.matcher(name).matches()) {
      throw new BadInputException(
          BadInputException.quoted(name)
              + " cannot be a user's name: begin with a letter or a digit, and use up to 64 of"
              + " those and . _ @ -");
    }
    String password = newPassword();
    Accounts.Account account = new Accounts.Account(name, role.label(), Sha256.hex(password), team);
    if (!database.write(Database.Durability.SYNCED, tx -> new Accounts(tx).add(account))) {
      throw new BadInputException(
          "there is a user " + name + " already: for another role or team, remove it first");
    }
    return password;
  }

  /** Returns the new password. The old one is refused from now on. */
  public String renewPassword(String name) throws IOException, BadInputException {
    String password = newPassword();
    if (!database.write(
        Database.Durability.SYNCED,
        tx -> new Accounts(tx).setPassword(name, Sha256.hex(password)))) {
      throw new BadInputException("no user is named " + BadInputException.quoted(name));
    }
    return password;
  }

  public void remove(String name) throws IOException, BadInputException {
    if (!database.write(Database.Durability.SYNCED, tx -> new Accounts(tx).remove(name))) {
      throw new BadInputException("no user is named " + BadInputException.quoted(name));
    }
  }

  /** By name. */
  public List<User> all() throws IOException {
    Map<String, User> found = new HashMap<>();
    for (Accounts.Account account : database.read(tx -> new Accounts(tx).all())) {
      userOf(account).ifPresent(user -> found.put(account.passwordSha256(), user));
    }
    lastSeen.keySet().retainAll(found.keySet());
    lastSeen.putAll(found);
    return found.values().stream().sorted(Comparator.comparing(User::name)).toList();
  }

  public Optional<User> logIn(String name, String password) throws IOException {
    return logIn(password).filter(user -> user.name().equals(name));
  }

  /** For a password that is used as a bearer token. */
  public Optional<User> logIn(String password) throws IOException {
    String hash = Sha256.hex(password);
    return find(hash, tx -> new Accounts(tx).withPassword(hash));
  }

  /**
   * Returns the token for a browser's cookie. It lasts a working day, or until the password
   * changes.
   */
  public String signIn(String password, Instant now) throws IOException {
    String token = UUID.randomUUID().toString();
    database.change(
        Database.Durability.SYNCED,
        tx ->
            new Logins(tx)
                .add(Sha256.hex(token), Sha256.hex(password), now, now.plus(SIGNED_IN_FOR)));
    return token;
  }

  public Optional<User> signedIn(String token, Instant now) throws IOException {
    String hash = Sha256.hex(token);
    return find(
        "browser " + hash,
        tx -> new Accounts(tx).withPassword(new Logins(tx).passwordOf(hash, now).orElse("")));
  }

  public void signOut(String token) throws IOException {
    database.change(Database.Durability.SYNCED, tx -> new Logins(tx).remove(Sha256.hex(token)));
    lastSeen.remove("browser " + Sha256.hex(token));
  }

  private Optional<User> find(String hash, Database.Work<Optional<Accounts.Account>> account)
      throws IOException {
    try {
      Optional<User> user = database.read(account).flatMap(Users::userOf);
      user.ifPresentOrElse(found -> lastSeen.put(hash, found), () -> lastSeen.remove(hash));
      return user;
    } catch (DatabaseException e) {
      return Optional.of(Optional.ofNullable(lastSeen.get(hash)).orElseThrow(() -> e));
    }
  }

  private static Optional<User> userOf(Accounts.Account account) {
    return Role.labelled(account.role())
        .map(role -> new User(account.name(), role, account.team()));
  }

  private static String newPassword() {
    byte[] random = new byte[PASSWORD_BYTES];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }
}
