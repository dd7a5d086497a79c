package org.textspool.spool;

import jakarta.json.JsonObject;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.textspool.events.ReceiptLog;
import org.textspool.events.StoredReceipt;
import org.textspool.message.FileName;
import org.textspool.message.Receipt;
import org.textspool.message.ReceiptTerms;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;
import org.textspool.util.Processes;

/**
 * The messages in doubt that a receipt could settle, and the receipts that do. Needs no lock, so
 * that any process can take a callback, and is safe for all threads at once.
 *
 * <p>Guarantee: no evidence is missed, whichever comes first. A receipt is logged and then looks
 * for its doubt; a doubt is noted and then looks for its receipt. Whoever finds the other leaves a
 * proof, which the owner of the queue acts on. The log is searched once more before a doubt's
 * policy applies, in case a network file system or a power cut has hidden one from the other.
 */
public final class Doubts implements Closeable {
  private static final Pattern ID = Pattern.compile(FileName.ID);

  private final Path open;
  private final Path proofs;
  private final ReceiptLog log;
  private final Clock clock;

  /**
   * A message's latest attempt of unknown fate.
   *
   * @param name the producer's name for its file
   * @param left when the request did
   */
  public record Doubt(String id, FileName name, String gateway, Instant left, Duration doubtWait) {}

  public Doubts(QueueLayout layout, Clock clock) {
    this.open = layout.state("doubts");
    this.proofs = layout.state("proofs");
    this.log =
        new ReceiptLog(layout.state(), clock, Processes.thisHost().replaceAll("[^\\w-]", "_"));
    this.clock = clock;
  }

  /** Stores receipts for good, whether or not any of them is for a message in doubt. */
  public void onReceipts(String gateway, List<Receipt> receipts) throws IOException {
    for (StoredReceipt stored : log.append(gateway, receipts)) {
      String id = stored.receipt().id();
      if (id != null && ID.matcher(id).matches() && Files.exists(open.resolve(id))) {
        keepIfProof(id, stored);
      }
    }
  }

  /** To be called before the journal has the doubt, so that a crash in between repeats it. */
  public void note(JournalEntry leaving) throws IOException {
    Attempt attempt = leaving.last();
    if (!attempt.terms().equals(ReceiptTerms.NONE)) {
      Disk.replace(
          Files.createDirectories(open).resolve(leaving.id()),
          JsonText.line(
              json ->
                  json.write("name", leaving.name().original().escaped())
                      .write("gateway", attempt.gateway())
                      .write("left", attempt.time().toString())
                      .write("wait", attempt.terms().doubtWait().toMillis())));
      search(leaving.id());
    }
  }

  /** Looks through the receipts themselves, and answers whether the gateway has the message. */
  public boolean search(String id) throws IOException {
    Doubt doubt = find(id).orElse(null);
    if (doubt != null && proofOf(id).isEmpty()) {
      for (StoredReceipt stored : log.find(id, doubt.left())) {
        keepIfProof(id, stored);
      }
    }
    return doubt != null && proofOf(id).isPresent();
  }

  public List<String> unproven() throws IOException {
    List<String> ids = new ArrayList<>(idsIn(open));
    ids.removeAll(new HashSet<>(proven()));
    return ids;
  }

  public Optional<Doubt> find(String id) throws IOException {
    return JsonText.read(open.resolve(id))
        .map(
            json ->
                new Doubt(
                    id,
                    new FileName(json.getString("name")),
                    json.getString("gateway"),
                    Instant.parse(json.getString("left")),
                    Duration.ofMillis(JsonText.number(json, "wait"))));
  }

  /** For a message that has been sent. */
  public void forget(String id) throws IOException {
    Files.deleteIfExists(open.resolve(id));
    Files.deleteIfExists(proofs.resolve(id));
  }

  /** Gives up on doubts for which no gateway would still call, and on receipts as old. */
  public void forgetOld() throws IOException {
    Instant limit = clock.instant().minus(ReceiptLog.KEPT);
    for (String id : unproven()) {
      if (find(id).filter(doubt -> doubt.left().isAfter(limit)).isEmpty()) {
        forget(id);
      }
    }
    log.deleteOld();
  }

  @Override
  public void close() throws IOException {
    log.close();
  }

  List<String> proven() throws IOException {
    return idsIn(proofs);
  }

  Optional<StoredReceipt> proofOf(String id) throws IOException {
    return JsonText.read(proofs.resolve(id))
        .map(JsonObject::toString)
        .flatMap(StoredReceipt::parse);
  }

  private void keepIfProof(String id, StoredReceipt stored) throws IOException {
    if (stored.receipt().provesTaken()) {
      Disk.replace(Files.createDirectories(proofs).resolve(id), stored.toJson());
    }
  }

  private static List<String> idsIn(Path folder) throws IOException {
    return !Files.isDirectory(folder)
        ? List.of()
        : Disk.list(folder).stream()
            .map(file -> String.valueOf(file.getFileName()))
            .filter(ID.asMatchPredicate())
            .toList();
  }
}
