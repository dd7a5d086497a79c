package org.textspool.spool;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;

/**
 * Names an import. Each of its messages has this name and its row's number in its own id, so they
 * can be found in any state without a list of them.
 */
public record ImportId(String name) {
  private static final Pattern NAME = Pattern.compile("[0-9a-f]{12}");
  private static final Pattern MESSAGE =
      Pattern.compile("[0-9a-f]{8}-([0-9a-f]{4})-[48]([0-9a-f]{2})[0-9a-f]-[0-9a-f]{4}-(.{12})");

  public static ImportId random() {
    return new ImportId(UUID.randomUUID().toString().substring(24));
  }

  public static Optional<ImportId> parse(String typed) {
    String name = typed.strip().toLowerCase(Locale.ROOT);
    return NAME.matcher(name).matches() ? Optional.of(new ImportId(name)) : Optional.empty();
  }

  /** The number among the import's messages, or empty if this is none of them. */
  public OptionalInt rowOf(@Nullable String messageId, FileName file) {
    // A file that was corrected by hand has a new id, and the first still in its name.
    return Stream.concat(Stream.ofNullable(messageId), file.original().embeddedId().stream())
        .map(MESSAGE::matcher)
        .filter(id -> id.matches() && id.group(3).equals(name))
        .mapToInt(id -> Integer.parseInt(id.group(1) + id.group(2), 16))
        .findFirst();
  }

  /** The name of the import that a message with this id would be of. */
  public static String nameIn(String messageId) {
    return messageId.substring(messageId.lastIndexOf('-') + 1);
  }

  /**
   * A new id for a message of the campaign with this id. See {@link FileName#campaignTag}. Those of
   * one batch begin alike, so that they share the pages of each index.
   */
  public String campaignTag(int batch) {
    return new StringBuilder(UUID.randomUUID().toString())
        .replace(0, 4, HexFormat.of().toHexDigits(batch, 4))
        .replace(14, 15, "8")
        .replace(24, 36, name)
        .toString();
  }

  /** {@link #hashOf} the tag that a file of this campaign would have in its name, or else 0. */
  public long tagHashIn(FileName file) {
    int end = file.escaped().length() - ".json".length();
    return end > 36 && file.escaped().startsWith(name, end - name.length())
        ? hashOf(file.escaped().substring(end - 36, end))
        : 0;
  }

  /** A new one each time, in the form of a UUID. */
  String messageId(int row) {
    String digits = HexFormat.of().toHexDigits(row, 6);
    return new StringBuilder(UUID.randomUUID().toString())
        .replace(9, 13, digits.substring(0, 4))
        .replace(15, 17, digits.substring(4))
        .replace(24, 36, name)
        .toString();
  }

  /** For a set of many tags; 0 for none. They are random, so a cheap hash will do. */
  public static long hashOf(@Nullable String tag) {
    long hash = 0;
    for (int i = 0; tag != null && i < tag.length(); i++) {
      hash = (hash ^ tag.charAt(i)) * 0x9E3779B97F4A7C15L;
    }
    return hash;
  }
}
