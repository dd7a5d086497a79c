package org.textspool.index;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/** What reading a whole CSV file found, before anything is queued. */
public final class CsvCheck {
  private static final int MOST_PROBLEMS = 1000;

  private final List<Problem> problems = new ArrayList<>();
  private long messages;
  private long segments;
  private long badRows;
  private long repeatedRows;
  private String identity = "";

  /** A bad row. */
  public record Problem(long line, String reason) {}

  /** Hears of rows that are not simply good, in the order of the file. */
  public interface Listener {
    void bad(long line, String reason);

    void repeated(long line, long firstLine);
  }

  private CsvCheck() {}

  public static CsvCheck of(CsvFile csv, Listener listener) throws IOException, BadInputException {
    if (!Files.isRegularFile(csv.file()) || !Files.isReadable(csv.file())) {
      throw new BadInputException(
          "there is no such file, or this user cannot read it; a pipe will not do, as it is read"
              + " twice");
    }
    CsvCheck check = new CsvCheck();
    MessageDigest digest = Sha256.newDigest();
    Map<Long, Long> firstLines = new HashMap<>();
    check.identity =
        csv.read(
            new CsvFile.Rows() {
              @Override
              public void good(long line, Message message, byte[] content) {
                check.messages++;
                check.segments += Segments.of(message.text()).count();
                Long first =
                    firstLines.putIfAbsent(
                        ByteBuffer.wrap(digest.digest(CsvFile.identity(message))).getLong(), line);
                if (first != null) {
                  check.repeatedRows++;
                  listener.repeated(line, first);
                }
              }

              @Override
              public void bad(long line, String reason) {
                if (check.badRows++ < MOST_PROBLEMS) {
                  check.problems.add(new Problem(line, reason));
                }
                listener.bad(line, reason);
              }
            });
    return check;
  }

  public long messages() {
    return messages;
  }

  public long segments() {
    return segments;
  }

  public long badRows() {
    return badRows;
  }

  public long repeatedRows() {
    return repeatedRows;
  }

  /** The first of the bad rows. */
  public List<Problem> problems() {
    return List.copyOf(problems);
  }

  String identity() {
    return identity;
  }
}
