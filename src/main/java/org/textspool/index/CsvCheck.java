package org.textspool.index;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/** What reading a whole sheet found, before anything is queued. */
public final class CsvCheck {
  private long messages;
  private long segments;
  private long badRows;
  private long repeatedRows;
  private String identity = "";

  /** Hears of rows that are not simply good, in the order of the file. */
  public interface Listener {
    void bad(long line, String reason);

    void repeated(long line, long firstLine);
  }

  private CsvCheck() {}

  public static CsvCheck of(CsvFile sheet, Listener listener)
      throws IOException, BadInputException {
    CsvCheck check = new CsvCheck();
    MessageDigest digest = Sha256.newDigest();
    Map<Long, Long> firstLines = new HashMap<>();
    check.identity =
        sheet.read(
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
                check.badRows++;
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

  String identity() {
    return identity;
  }
}
