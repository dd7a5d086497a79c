package org.textspool.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.textspool.util.Disk;

/** The files that only lie about: sent ones, replies that nobody took, and notes of imports. */
public record OldFiles(QueueLayout layout) {
  /** Deletes those from before then, and answers how many. It follows no link. */
  public int delete(Instant before) throws IOException {
    int deleted = 0;
    for (String name : List.of("sent", "incoming", ".imports")) {
      Path folder = layout.root().resolve(name);
      // A sent file keeps the time of its queueing, so its rename is what counts.
      String time = name.equals("sent") ? "unix:ctime" : "lastModifiedTime";
      for (Path file :
          Files.isDirectory(folder, NOFOLLOW_LINKS) ? Disk.list(folder) : List.<Path>of()) {
        deleted += SentFolder.deleteIfOlder(file, time, before) ? 1 : 0;
      }
    }
    return deleted;
  }
}
