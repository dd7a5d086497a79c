package org.textspool.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file's name as the bytes that the file system holds. A Java string cannot carry those: names
 * that the locale cannot decode would all read alike.
 *
 * @param escaped the bytes, with {@code %} and all outside printable ASCII percent-encoded
 */
public record FileName(String escaped) implements Comparable<FileName> {
  /** The form of a message's id. */
  public static final String ID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";

  private static final String OURS = "textspool-";
  private static final Pattern WITH_ID = Pattern.compile(OURS + "(" + ID + ")(?:-(.+)|\\.json)");
  private static final int VERSION_AT = 14;
  private static final int ALIAS_HEAD = 160;
  private static final int ALIAS_TAIL = 40;
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  public static FileName of(Path file) {
    String name = String.valueOf(file.getFileName());
    if (isPlain(name)) {
      return new FileName(name);
    }
    // A file URI is the one form in which the JDK gives out a path's own bytes.
    String[] segments = file.toUri().getRawPath().split("/", 0);
    return ofBytes(unescape(segments[segments.length - 1]));
  }

  /** The name of a new JSON message, which carries the id that it will be sent under. */
  public static FileName forNew(String id) {
    return new FileName(OURS + id + ".json");
  }

  /** The name as a person types it. */
  public static FileName typed(String name) {
    return ofBytes(name.getBytes(UTF_8));
  }

  public Path in(Path folder) {
    if (isPlain(escaped)) {
      return folder.resolve(escaped);
    }
    String raw = HEX.withPrefix("%").formatHex(unescape(escaped));
    return folder.resolve(Path.of(URI.create("file:///" + raw)).getFileName());
  }

  /** The id in a name that textspool gave, by {@code enqueue} or by {@link #aliasFor}. */
  public Optional<String> embeddedId() {
    if (!escaped.startsWith(OURS)) {
      return Optional.empty();
    }
    Matcher ours = WITH_ID.matcher(escaped);
    return ours.matches() ? Optional.of(ours.group(1)) : Optional.empty();
  }

  /**
   * The id under which a campaign wrote the message with this file and this id, or null if none
   * did. Only such ids are UUIDs of version 8.
   */
  public @Nullable String campaignTag(String id) {
    if (id.startsWith("8", VERSION_AT)) {
      return id;
    }
    FileName written = original();
    return written.escaped.startsWith("8", OURS.length() + VERSION_AT)
        ? written.embeddedId().orElse(null)
        : null;
  }

  /** True of a file that was edited after it had been tried under the id in its name. */
  public boolean carriesOtherIdThan(String id) {
    return embeddedId().filter(embedded -> !embedded.equals(id)).isPresent();
  }

  /**
   * A name that no other file has, for when this one is taken. The id goes in front because the
   * rest has meaning: it selects the format, and Gammu puts the recipient there.
   */
  public FileName aliasFor(String id) {
    String bytes = new String(unescape(original().escaped), ISO_8859_1);
    if (bytes.length() > ALIAS_HEAD + ALIAS_TAIL) {
      bytes = bytes.substring(0, ALIAS_HEAD) + bytes.substring(bytes.length() - ALIAS_TAIL);
    }
    return ofBytes((OURS + id + "-" + bytes).getBytes(ISO_8859_1));
  }

  /** Whether {@code enqueue} wrote the file, which therefore appeared whole. */
  public boolean isEnqueued() {
    return escaped.startsWith(OURS)
        && embeddedId().map(FileName::forNew).filter(this::equals).isPresent();
  }

  /** The producer's name for the file, which differs only for an alias. */
  public FileName original() {
    if (!escaped.startsWith(OURS)
        || escaped.length() <= OURS.length() + 36
        || escaped.charAt(OURS.length() + 36) != '-') {
      return this;
    }
    Matcher ours = WITH_ID.matcher(escaped);
    return ours.matches() && ours.group(2) != null ? new FileName(ours.group(2)) : this;
  }

  public int byteLength() {
    return isPlain(escaped) ? escaped.length() : unescape(escaped).length;
  }

  @Override
  public int compareTo(FileName other) {
    return escaped.compareTo(other.escaped);
  }

  /** The name read as UTF-8. It may hold control characters. */
  @Override
  public String toString() {
    return isPlain(escaped) ? escaped : new String(unescape(escaped), UTF_8);
  }

  private static boolean isPlain(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (!isPlain(name.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isPlain(int character) {
    return character >= ' ' && character <= '~' && character != '%';
  }

  private static FileName ofBytes(byte[] bytes) {
    StringBuilder escaped = new StringBuilder();
    for (byte b : bytes) {
      escaped.append(isPlain(b) ? String.valueOf((char) b) : "%" + HEX.toHexDigits(b));
    }
    return new FileName(escaped.toString());
  }

  private static byte[] unescape(String escaped) {
    return URLDecoder.decode(escaped.replace("+", "%2B"), ISO_8859_1).getBytes(ISO_8859_1);
  }
}
