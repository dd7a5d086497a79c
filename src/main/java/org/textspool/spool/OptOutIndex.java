package org.textspool.spool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.textspool.message.Recipient;

/**
 * Where each number's lines are in one opt-out file, as far as that has been read. One thread may
 * read on while others look numbers up.
 */
final class OptOutIndex {
  /** No line is longer. */
  static final int CHUNK = 64 * 1024;

  private static final Pattern START =
      Pattern.compile("\\{\"number\":\"(\\+?[0-9]{2,17})\",\"change\":\"(added|removed|noted)\",");

  private final NumberTable inForce = new NumberTable();
  private final NumberTable others = new NumberTable();
  private volatile long end;
  private long lines;

  /** The place after the last whole line. */
  long end() {
    return end;
  }

  /** The place of the line that has the number on the list, or {@link NumberTable#NONE}. */
  long inForce(Recipient number) {
    return inForce.get(NumberTable.keyOf(number));
  }

  /** The place of the number's last line of any kind, or {@link NumberTable#NONE}. */
  long latest(Recipient number) {
    return Math.max(inForce(number), others.get(NumberTable.keyOf(number)));
  }

  /** The places of the lines in force for the addresses that pass, oldest first. */
  long[] allInForce(Predicate<String> wanted) {
    long[] places = inForce.values(key -> wanted.test(NumberTable.addressOf(key))).toArray();
    Arrays.sort(places);
    return places;
  }

  /** Takes in the new lines. One that is still being written is left for the next time. */
  void readOn(FileChannel file) throws IOException {
    for (long size = file.size(); end < size; ) {
      ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(CHUNK, size - end));
      file.read(chunk, end);
      String text = new String(chunk.array(), 0, chunk.position(), ISO_8859_1);
      if (text.indexOf('\n') < 0) {
        if (text.length() == CHUNK) {
          throw damaged();
        }
        return;
      }
      takeLines(text);
    }
  }

  private void takeLines(String text) throws IOException {
    Matcher line = START.matcher(text);
    long start = end;
    int from = 0;
    for (int to = text.indexOf('\n'); to >= 0; to = text.indexOf('\n', from)) {
      if (line.region(from, to).lookingAt()) {
        take(NumberTable.keyOf(new Recipient(line.group(1))), line.group(2));
      } else if (!text.substring(from, to).isBlank()) {
        throw damaged();
      }
      lines++;
      from = to + 1;
      end = start + from;
    }
  }

  private void take(long key, String change) {
    (change.equals("added") ? inForce : others).put(key, end);
    if (change.equals("removed")) {
      inForce.put(key, NumberTable.NONE);
    }
  }

  private IOException damaged() {
    return new IOException("line " + (lines + 1) + " is damaged: mend or delete it");
  }
}
