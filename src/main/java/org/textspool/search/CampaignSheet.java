package org.textspool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.LongLongHashMap;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOConsumer;
import org.textspool.message.Message;
import org.textspool.store.Campaigns;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/**
 * The rows of a campaign's sheet. They are kept in a temporary file that has no name, since making
 * them anew for each step costs far more, and they may be too many for the heap.
 */
public final class CampaignSheet implements Closeable {
  private static final List<String> TIME_OPTIONS = List.of("send-at", "expires-at", "expires-in");

  /** A day by a word, or a time of day alone. */
  private static final Pattern RELATIVE =
      Pattern.compile(
          "(?i)(now|yesterday|today|tomorrow).*|\\d\\d?(:|\\.\\d\\d(?!\\.)|\\h?[ap]\\.?m).*");

  private static final Pattern TIMES = Pattern.compile("\"(sendAt|expiresAt)\":\"[^\"]*\"");

  private final File source;
  private final long modified;
  private final String zone;
  private final FileChannel kept;
  private final DataOutputStream out;
  private final LongLongHashMap lines = new LongLongHashMap();
  private final LongLongHashMap versions = new LongLongHashMap();
  private int size;

  /** With plain hashes where a {@link Campaigns.Entry} has keyed ones. */
  @SuppressWarnings("ArrayRecordComponent") // It only carries the bytes, and is never compared.
  public record Row(int number, long identity, long key, long version, byte[] content) {}

  /**
   * @param zone in which a time such as {@code tomorrow 09:00} is read
   * @param queue has the temporary file if the system's folder for those cannot
   */
  public CampaignSheet(Path source, String zone, Path queue) throws IOException {
    this.source = source.toFile();
    this.modified = this.source.lastModified();
    this.zone = zone;
    Path usual = Path.of(System.getProperty("java.io.tmpdir"));
    Path file =
        Files.createTempFile(Files.isWritable(usual) ? usual : queue, ".textspool-", ".tmp");
    kept =
        FileChannel.open(
            file,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(kept)));
  }

  /** Whether the rows may be those of half an export, or of an old one. */
  public boolean hasChanged() {
    return source.lastModified() != modified;
  }

  public void read(IOConsumer<Row> action) throws IOException {
    out.flush();
    DataInputStream in =
        new DataInputStream(new BufferedInputStream(Channels.newInputStream(kept.position(0))));
    for (int number = 0; number < size; number++) {
      action.accept(
          new Row(
              number, in.readLong(), in.readLong(), in.readLong(), in.readNBytes(in.readInt())));
    }
  }

  @Override
  public void close() throws IOException {
    kept.close();
  }

  /** Whether an earlier row says the very same. Fails if one differs only in what it says. */
  boolean isCopy(Map<String, String> typed, Message message, byte[] content, long line)
      throws BadInputException {
    long identity = identityOf(message);
    long version = versionOf(typed, new String(content, UTF_8));
    if (lines.putIfAbsent(identity, line) || lines.get(identity) == line) {
      versions.put(identity, version);
      return false;
    } else if (versions.get(identity) == version) {
      return true;
    }
    throw new BadInputException(
        "line %d has the same %s: give each row a --dedup-key of its own, such as '{booking}'"
            .formatted(
                lines.get(identity),
                message.dedupKey() == null ? "recipient" : "recipient and key"));
  }

  /** For a row that was no copy. */
  void add(Message message, byte[] content) throws IOException {
    long identity = identityOf(message);
    out.writeLong(identity);
    out.writeLong(message.dedupKey() == null ? 0 : Sha256.firstLong(message.dedupKey()));
    out.writeLong(versions.get(identity));
    out.writeInt(content.length);
    out.write(content);
    size++;
  }

  /** A corrected number is another row, since its owner has not had the message. */
  private static long identityOf(Message message) {
    return Sha256.firstLong(
        message.to().key() + "\n" + Objects.requireNonNullElse(message.dedupKey(), ""));
  }

  /** A row is not changed by the passing of time, or each replacement would put it off anew. */
  private long versionOf(Map<String, String> typed, String says) {
    List<String> times =
        TIME_OPTIONS.stream().map(name -> typed.getOrDefault(name, "").strip()).toList();
    return Sha256.firstLong(
        times.stream().anyMatch(time -> !time.isEmpty() && RELATIVE.matcher(time).matches())
            ? TIMES.matcher(says).replaceAll("") + times + zone
            : says);
  }
}
