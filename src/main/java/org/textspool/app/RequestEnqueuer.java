package org.textspool.app;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.io.function.IOSupplier;
import org.textspool.spool.Enqueuer;
import org.textspool.spool.Imports;
import org.textspool.spool.ListEnqueuer;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.StagedFiles;
import org.textspool.store.Database;
import org.textspool.store.DlrRequests;
import org.textspool.store.QueueSecret;
import org.textspool.store.RequestKeys;
import org.textspool.util.Disk;

/**
 * Queues the messages of HTTP requests, for many threads and processes at once.
 *
 * <p>Guarantee: wherever the process dies, a request's messages are queued all or none, and once
 * each; its key is stored if and only if they are; and they survive a power cut once the call has
 * returned. With a key, the commit point is its row, and whoever finds the row moves the files on.
 */
final class RequestEnqueuer {
  private static final String KEYED = "keyed-";
  private static final Duration ABANDONED_KEPT = Duration.ofDays(30);

  private final QueueLayout layout;
  private final Enqueuer files;
  private final IOSupplier<Database> database;
  private final Clock clock;
  private final Path staging;

  /** The database is asked for only where there is a key. */
  RequestEnqueuer(QueueLayout layout, IOSupplier<Database> database, Clock clock)
      throws IOException {
    this.layout = layout;
    this.files = new Enqueuer(layout.root(), clock);
    this.database = database;
    this.clock = clock;
    this.staging = layout.state("staging");
  }

  /** Takes the files' contents by their ids. */
  void enqueue(Map<String, byte[]> messages) throws IOException {
    if (messages.size() == 1) {
      String id = messages.keySet().iterator().next();
      files.enqueue(id, messages.values().iterator().next());
    } else {
      StagedFiles staged = stage(UUID.randomUUID().toString(), messages);
      staged.commit();
      Disk.sync(staging);
      publishIfPossible(staged.name());
    }
  }

  /** Returns the entry of this request, or that of one with the same key that came first. */
  RequestKeys.Entry enqueue(
      Map<String, byte[]> messages, String key, Duration kept, String request, String answer)
      throws IOException {
    StagedFiles staged = stage(KEYED + UUID.randomUUID(), messages);
    Disk.sync(staging);
    RequestKeys.Entry own =
        new RequestKeys.Entry(key, request, answer, staged.name(), clock.instant().plus(kept));
    // If this write fails it may still have been committed, so the draft is left to recovery.
    while (!database.get().write(Database.Durability.SYNCED, tx -> new RequestKeys(tx).add(own))) {
      Optional<RequestKeys.Entry> first = find(key);
      if (first.isPresent()) {
        staged.discard();
        return first.get();
      }
      if (!staged.isDraft()) {
        throw new IOException("the request took so long that it was given up");
      }
    }
    publishIfPossible(own.batch());
    return own;
  }

  /** Queues the messages if and only if the change is made. */
  void enqueue(Map<String, byte[]> messages, Database.Change change) throws IOException {
    String batch = stage(KEYED + UUID.randomUUID(), messages).name();
    Disk.sync(staging);
    RequestKeys.Entry own = new RequestKeys.Entry("for " + batch, "", "", batch, clock.instant());
    database
        .get()
        .change(
            Database.Durability.SYNCED,
            tx -> {
              if (!new RequestKeys(tx).add(own)) {
                throw new IOException("queueing took so long that it was given up");
              }
              change.in(tx);
            });
    publish(batch);
  }

  /** A digest as it is stored, so that the request cannot be guessed from it. */
  String keyed(String digest) throws IOException {
    return database.get().read(tx -> QueueSecret.of(tx).hex(digest));
  }

  /** The request that has this key, whose messages are then on disk for good. */
  Optional<RequestKeys.Entry> find(String key) throws IOException {
    RequestKeys.Entry entry = database.get().read(tx -> new RequestKeys(tx).find(key)).orElse(null);
    if (entry == null) {
      return Optional.empty();
    }
    if (clock.instant().isBefore(entry.keepUntil())) {
      publishIfPossible(entry.batch());
      return Optional.of(entry);
    }
    forget(entry);
    return Optional.empty();
  }

  /** Frees the key, unless it is that of this request. */
  void forgetUnless(String key, String request) throws IOException {
    RequestKeys.Entry entry = find(key).orElse(null);
    if (entry != null && !entry.request().equals(request)) {
      forget(entry);
    }
  }

  private void forget(RequestKeys.Entry entry) throws IOException {
    // The key is the only proof of the commit, so it must outlast the staged files.
    publish(entry.batch());
    database.get().change(Database.Durability.LAZY, tx -> new RequestKeys(tx).remove(entry));
  }

  /**
   * Finishes what a request or an {@code enqueue} for several recipients had committed when it was
   * cut off, and clears away the drafts that those and imports have left. Safe beside all of them.
   */
  void recover() throws IOException {
    new ListEnqueuer(files, clock).recover();
    new Imports(layout.root()).discardAbandoned(files, clock.instant());
    for (StagedFiles staged : StagedFiles.in(files, staging)) {
      staged.publish();
      String name = staged.name();
      boolean keyed = name.startsWith(KEYED) && staged.isDraft();
      if (keyed && database.get().read(tx -> new RequestKeys(tx).isCommitted(name))) {
        publish(name);
      } else if (staged.isAbandoned(clock.instant()) && (!keyed || abandon(name))) {
        staged.discard();
      }
    }
  }

  void forgetExpiredKeys() throws IOException {
    // A key that may have been written after the recovery began is left for the next time.
    Instant then = clock.instant().minus(Duration.ofMinutes(30));
    recover();
    boolean more = true;
    while (more) {
      more =
          database
              .get()
              .write(
                  Database.Durability.LAZY,
                  tx -> new RequestKeys(tx).prune(then) || new DlrRequests(tx).prune(then));
    }
  }

  private boolean abandon(String batch) throws IOException {
    Instant until = clock.instant().plus(ABANDONED_KEPT);
    return database
        .get()
        .write(Database.Durability.SYNCED, tx -> new RequestKeys(tx).abandon(batch, until));
  }

  private StagedFiles stage(String name, Map<String, byte[]> messages) throws IOException {
    if (!Files.isDirectory(staging)) {
      layout.prepare();
      Files.createDirectories(staging);
      Disk.sync(layout.state());
      Disk.sync(layout.root());
    }
    StagedFiles staged = new StagedFiles(files, staging, name);
    staged.write(messages);
    return staged;
  }

  /** Once it is committed the request has succeeded, even if its files cannot be moved yet. */
  private void publishIfPossible(String batch) {
    try {
      publish(batch);
    } catch (IOException e) {
      Logger.getLogger("textspool")
          .warning(
              "A request's messages are stored, and will join the queue later: "
                  + Disk.describe(e));
    }
  }

  private void publish(String batch) throws IOException {
    StagedFiles staged = new StagedFiles(files, staging, batch);
    try {
      staged.commit();
    } catch (NoSuchFileException e) {
      Logger.getLogger("textspool").log(Level.FINEST, "Its files have been moved on already", e);
    }
    staged.publish();
  }
}
