package org.textspool.search;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.spool.QueueFolder;
import org.textspool.store.MessageRow;
import org.textspool.util.BadInputException;

/** Tells which rows of a sheet have a twin in the queue. It reads the files, and no database. */
public final class WaitingKeys {
  private final LongHashSet keys = new LongHashSet();
  private long twins;

  private WaitingKeys() {}

  /** How many of its messages have the key and the recipient of one that waits. */
  public static long twinsOf(Forecast.Offer sheet, Path queue, MessageReader reader)
      throws IOException, BadInputException {
    WaitingKeys waiting = new WaitingKeys();
    if (Files.isReadable(queue)) {
      try (Stream<FileName> names = new QueueFolder(queue).names()) {
        names
            .map(name -> name.in(queue))
            .filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS))
            .flatMap(file -> QueueFolder.messageIn(file, reader).stream())
            .filter(message -> message.dedupKey() != null)
            .forEach(message -> waiting.keys.add(keyOf(message)));
      }
    }
    if (!waiting.keys.isEmpty()) {
      sheet.forEach(message -> waiting.twins += waiting.keys.contains(keyOf(message)) ? 1 : 0);
    }
    return waiting.twins;
  }

  private static long keyOf(Message message) {
    return Objects.requireNonNullElse(MessageRow.Facts.of(message).keyHash(), 0L);
  }
}
