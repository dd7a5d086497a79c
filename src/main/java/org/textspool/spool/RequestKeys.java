package org.textspool.spool;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Optional;
import org.textspool.util.JsonText;
import org.textspool.util.SharedSync;

/**
 * The requests that were committed, as a file for each key.
 *
 * <p>Guarantee: of all threads and processes that claim a key, one wins, because a hard link fails
 * if its name is taken. Keys are deleted only under a file lock, and after another look, so nobody
 * deletes the new key that has replaced the expired one that it saw.
 */
final class RequestKeys {
  /** A process may ask for a file's lock only once at a time. */
  private static final Object DELETING = new Object();

  private final Path folder;
  private final SharedSync folderSync;

  /**
   * @param batch the folder in which its messages were staged
   */
  record Entry(String batch, Instant expires, RequestEnqueuer.Answer answer) {
    String toJson() {
      return JsonText.line(
          json ->
              json.write("batch", batch)
                  .write("expires", expires.toString())
                  .write("request", answer.request())
                  .write("answer", answer.body()));
    }
  }

  RequestKeys(Path folder) {
    this.folder = folder;
    this.folderSync = new SharedSync(folder);
  }

  Path folder() {
    return folder;
  }

  Optional<Entry> find(String key) throws IOException {
    return JsonText.read(folder.resolve(key))
        .map(
            json ->
                new Entry(
                    json.getString("batch"),
                    Instant.parse(json.getString("expires")),
                    new RequestEnqueuer.Answer(
                        json.getString("request"), json.getString("answer"))));
  }

  /** Takes a synced file that holds an {@link Entry}. False if the key is taken. */
  boolean claim(String key, Path entry) throws IOException {
    try {
      Files.createLink(folder.resolve(key), entry);
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  void sync() throws IOException {
    folderSync.sync();
  }

  /** Does nothing if the key has passed to another request. */
  void delete(String key, Entry seen) throws IOException {
    synchronized (DELETING) {
      try (FileChannel lock =
          FileChannel.open(
              folder.resolveSibling("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        lock.lock();
        if (find(key).filter(seen::equals).isPresent()) {
          Files.delete(folder.resolve(key));
        }
      }
    }
  }

  /** A day's keys can be millions, so they are not gathered in a list. */
  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  DirectoryStream<Path> all() throws IOException {
    return Files.newDirectoryStream(folder);
  }
}
