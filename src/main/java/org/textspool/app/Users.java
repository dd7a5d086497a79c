package org.textspool.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.textspool.spool.QueueLayout;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;
import org.textspool.util.Sha256;

/**
 * Who may log in to {@code serve}: a file for each, read at every login, so that a change holds at
 * once and on every node. A password is 192 random bits, which nobody can guess from a fast hash.
 */
public final class Users {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._@-]{0,63}");
  private static final int PASSWORD_BYTES = 24;

  private final QueueLayout layout;
  private final Path folder;

  /** Whose file to read first for a password that comes without a name, by its hash. */
  private final Map<String, String> lastBearers = new ConcurrentHashMap<>();

  public record User(String name, Role role) {}

  private record Stored(User user, String hash) {
    boolean has(String otherHash) {
      return MessageDigest.isEqual(hash.getBytes(UTF_8), otherHash.getBytes(UTF_8));
    }
  }

  public Users(QueueLayout layout) {
    this.layout = layout;
    this.folder = layout.state("users");
  }

  /** Returns the password, which is not stored. */
  public String add(String name, Role role) throws IOException, BadInputException {
    if (!NAME.matcher(name).matches()) {
      throw new BadInputException(
          BadInputException.quoted(name)
              + " cannot be a user's name: begin with a letter or a digit, and use up to 64 of"
              + " those and . _ @ -");
    }
    byte[] random = new byte[PASSWORD_BYTES];
    new SecureRandom().nextBytes(random);
    String password = HexFormat.of().formatHex(random);
    String content =
        JsonText.line(json -> json.write("role", role.label()).write("sha256", hashOf(password)));
    layout.prepare();
    Path file = Files.createDirectories(folder).resolve(name);
    try {
      Files.writeString(file, content + "\n", StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException e) {
      throw new BadInputException(
          "there is a user " + name + " already: for a new password or role, remove it first");
    }
    Disk.sync(file);
    Disk.sync(folder);
    return password;
  }

  public void remove(String name) throws IOException, BadInputException {
    if (!NAME.matcher(name).matches() || !Files.deleteIfExists(folder.resolve(name))) {
      throw new BadInputException("no user is named " + BadInputException.quoted(name));
    }
    Disk.sync(folder);
  }

  /** By name. */
  public List<User> all() throws IOException {
    return stored().stream().map(Stored::user).toList();
  }

  public Optional<User> logIn(String name, String password) throws IOException {
    String hash = hashOf(password);
    return read(name).filter(stored -> stored.has(hash)).map(Stored::user);
  }

  /** For a password that is used as a bearer token. */
  public Optional<User> logIn(String password) throws IOException {
    String hash = hashOf(password);
    Optional<User> user = logIn(lastBearers.getOrDefault(hash, ""), password);
    if (user.isEmpty()) {
      user = stored().stream().filter(stored -> stored.has(hash)).map(Stored::user).findFirst();
      user.ifPresent(found -> lastBearers.put(hash, found.name()));
    }
    return user;
  }

  private List<Stored> stored() throws IOException {
    List<Stored> all = new ArrayList<>();
    for (Path file : Disk.list(folder)) {
      read(String.valueOf(file.getFileName())).ifPresent(all::add);
    }
    return all;
  }

  private Optional<Stored> read(String name) throws IOException {
    if (!NAME.matcher(name).matches()) {
      return Optional.empty();
    }
    return JsonText.read(folder.resolve(name))
        .flatMap(
            json ->
                Role.labelled(json.getString("role", ""))
                    .map(role -> new Stored(new User(name, role), json.getString("sha256", ""))));
  }

  private static String hashOf(String password) {
    return Sha256.hex(password.getBytes(UTF_8));
  }
}
