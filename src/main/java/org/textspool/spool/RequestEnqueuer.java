package org.textspool.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.util.Disk;
import org.textspool.util.SharedSync;

/**
 * Queues the messages of HTTP requests, for many threads and processes at once, and without the
 * queue's lock.
 *
 * <p>Guarantee: wherever the process dies, a request's messages are queued all or none, and once
 * each; its key is stored if and only if they are; and they survive a power cut once {@link
 * #enqueue} has returned.
 *
 * <p>The messages and the answer are written to a folder of their own, and synced. The commit point
 * is the hard link that gives the answer the key's name. After it anyone may move the messages into
 * the queue: the writer, a repeat of the request, or {@link #recover}. One message without a key
 * needs no such step, and its commit point is its rename. The file system must have hard links, and
 * rename atomically between folders.
 */
public final class RequestEnqueuer {
  private static final String ENTRY = "entry";
  private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

  private final QueueLayout layout;
  private final Clock clock;
  private final Checkpoint checkpoint;
  private final Path staging;
  private final RequestKeys keys;
  private final SharedSync queueSync;
  private final SharedSync stagingSync;

  /** A message's file, with the id that it will be sent under. */
  @SuppressWarnings("ArrayRecordComponent") // Items are written, never compared.
  public record Item(String id, byte[] content) {}

  /**
   * @param name safe as a file's name, and without a dot
   */
  public record Key(String name, Duration kept) {}

  /**
   * @param request a digest, which tells a repeat from another request under the same key
   */
  public record Answer(String request, String body) {}

  /** Is passed after each change on disk, so that a test can cut the work off there. */
  interface Checkpoint {
    void pass() throws IOException;
  }

  public RequestEnqueuer(QueueLayout layout, Clock clock) {
    this(layout, clock, () -> {});
  }

  RequestEnqueuer(QueueLayout layout, Clock clock, Checkpoint checkpoint) {
    this.layout = layout;
    this.clock = clock;
    this.checkpoint = checkpoint;
    staging = layout.state("requests").resolve("staging");
    keys = new RequestKeys(staging.resolveSibling("keys"));
    queueSync = new SharedSync(layout.root());
    stagingSync = new SharedSync(staging);
  }

  /** The answer to the request that has this key, whose messages are then on disk for good. */
  public Optional<Answer> answerTo(String key) throws IOException {
    RequestKeys.Entry entry = keys.find(key).orElse(null);
    if (entry == null) {
      return Optional.empty();
    }
    Path batch = staging.resolve(entry.batch());
    if (clock.instant().isBefore(entry.expires())) {
      if (Files.exists(batch)) {
        finish(batch);
      }
      return Optional.of(entry.answer());
    }
    expire(key, entry);
    return Optional.empty();
  }

  /** Returns the given answer, or that of a request with the same key that came first. */
  public Answer enqueue(List<Item> items, @Nullable Key given, Answer answer) throws IOException {
    prepare();
    if (given == null && items.size() == 1) {
      enqueueAlone(items.get(0));
      return answer;
    }
    Key key = given == null ? new Key(UUID.randomUUID().toString(), Duration.ZERO) : given;
    Path batch = staging.resolve(key.name() + "." + UUID.randomUUID());
    try {
      stage(
          batch,
          items,
          new RequestKeys.Entry(nameOf(batch), clock.instant().plus(key.kept()), answer));
      while (!keys.claim(key.name(), batch.resolve(ENTRY))) {
        Optional<Answer> first = answerTo(key.name());
        if (first.isPresent()) {
          withdraw(batch);
          return first.get();
        }
      }
    } catch (IOException e) {
      withdraw(batch);
      throw e;
    }
    checkpoint.pass();
    finish(batch);
    return answer;
  }

  /** Finishes the requests that were cut off after their commit, and clears the others away. */
  public void recover() throws IOException {
    Instant abandoned = clock.instant().minus(ABANDONED_AFTER);
    for (Path staged : Disk.list(staging)) {
      try {
        if (isCommitted(staged)) {
          finish(staged);
        } else if (Files.getLastModifiedTime(staged).toInstant().isBefore(abandoned)) {
          withdraw(staged);
        }
      } catch (NoSuchFileException e) {
        // Its writer was alive, and has finished it.
      }
    }
  }

  public void forgetExpiredKeys() throws IOException {
    if (Files.isDirectory(keys.folder())) {
      try (DirectoryStream<Path> all = keys.all()) {
        for (Path key : all) {
          answerTo(nameOf(key));
        }
      }
    }
  }

  private void prepare() throws IOException {
    if (!Files.isDirectory(staging)) {
      layout.prepare();
      Files.createDirectories(keys.folder());
      Files.createDirectories(staging);
      for (Path parent : List.of(staging.resolveSibling("."), layout.state(), layout.root())) {
        Disk.sync(parent);
      }
    }
  }

  private void enqueueAlone(Item item) throws IOException {
    FileName name = FileName.forNew(item.id());
    Path draft = name.in(staging);
    try {
      new Enqueuer(layout.root(), clock).write(draft, item.content());
      Disk.sync(draft);
      checkpoint.pass();
      Files.move(draft, name.in(layout.root()), ATOMIC_MOVE);
    } catch (IOException e) {
      Files.deleteIfExists(draft);
      throw e;
    }
    queueSync.sync();
  }

  /** A file's name begins with its place in the request, which is also its order in the queue. */
  private void stage(Path batch, List<Item> items, RequestKeys.Entry entry) throws IOException {
    Enqueuer enqueuer = new Enqueuer(layout.root(), clock);
    Files.createDirectory(batch);
    for (int i = 0; i < items.size(); i++) {
      checkpoint.pass();
      enqueuer.write(
          batch.resolve(String.format(Locale.ROOT, "%09d.%s", i, items.get(i).id())),
          items.get(i).content());
    }
    checkpoint.pass();
    Files.write(batch.resolve(ENTRY), entry.toJson().getBytes(UTF_8));
    for (Path file : Disk.list(batch)) {
      Disk.sync(file);
    }
    Disk.sync(batch);
    stagingSync.sync();
    checkpoint.pass();
  }

  /** Once the key is synced the request has succeeded, even if its files cannot be moved yet. */
  private void finish(Path batch) throws IOException {
    keys.sync();
    try {
      publish(batch);
    } catch (IOException e) {
      Logger.getLogger("textspool")
          .warning(
              "A request's messages are stored, and will join the queue later: "
                  + Disk.describe(e));
    }
  }

  private void publish(Path batch) throws IOException {
    for (Path file : Disk.list(batch)) {
      if (!file.endsWith(ENTRY)) {
        try {
          Files.move(
              file,
              FileName.forNew(nameOf(file).split("\\.", 2)[1]).in(layout.root()),
              ATOMIC_MOVE);
        } catch (NoSuchFileException e) {
          // Another has moved it.
        }
        checkpoint.pass();
      }
    }
    queueSync.sync();
    Files.deleteIfExists(batch.resolve(ENTRY));
    checkpoint.pass();
    Files.deleteIfExists(batch);
  }

  /** The key is the only proof of the commit, so it must outlast the staged files. */
  private void expire(String key, RequestKeys.Entry entry) throws IOException {
    Path batch = staging.resolve(entry.batch());
    if (Files.exists(batch)) {
      keys.sync();
      publish(batch);
    }
    keys.delete(key, entry);
  }

  /** The entry goes first, so that a writer that was only slow can no longer commit. */
  private void withdraw(Path staged) throws IOException {
    if (Files.isDirectory(staged)) {
      Files.deleteIfExists(staged.resolve(ENTRY));
      if (isCommitted(staged)) {
        return;
      }
      for (Path file : Disk.list(staged)) {
        Files.deleteIfExists(file);
      }
    }
    Files.deleteIfExists(staged);
  }

  private boolean isCommitted(Path batch) throws IOException {
    String name = nameOf(batch);
    return keys.find(name.split("\\.", 2)[0])
        .filter(entry -> entry.batch().equals(name))
        .isPresent();
  }

  private static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }
}
