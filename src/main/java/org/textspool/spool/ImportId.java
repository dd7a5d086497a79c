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

  /** {@link #hashOf} the tag that a file of this campaign has in its name, or else 0. */
  public long tagHashIn(FileName file) {
    return file.escaped().endsWith(name + ".json") ? hashOf(file.campaignTag("")) : 0;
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

  /** The random bits of a tag, for a set of many; 0 for none. */
  public static long hashOf(@Nullable String tag) {
    UUID bits = tag == null ? new UUID(0, 0) : UUID.fromString(tag);
    return bits.getMostSignificantBits() ^ bits.getLeastSignificantBits();
  }
}
