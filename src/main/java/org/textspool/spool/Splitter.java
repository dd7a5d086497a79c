package org.textspool.spool;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;
import org.textspool.message.FileName;
import org.textspool.util.Disk;

/**
 * Replaces a file for several recipients by a file for each.
 *
 * <p>Guarantee: wherever this is cut off, {@link #recover} leaves in the queue either the file or
 * each of its parts once, and never both. The file is claimed, and its parts are written to a draft
 * folder beside the claim. Renaming that folder is the commit point: before it, the draft is thrown
 * away, and after it, the parts that are still there are moved on and the claim is deleted.
 *
 * <p>All of it lies in the owner's folder of claims. So a node that takes over that folder gets the
 * unfinished work with it, and an owner that was only asleep can take no further step.
 */
public final class Splitter {
  private static final String DRAFT = ".splitting-";
  private static final String READY = ".split-";

  private final Claims own;
  private final Runnable afterStep;

  public Splitter(Claims own) {
    this(own, () -> {});
  }

  /** Calls back after each change on disk, so that a test can cut it off there. */
  Splitter(Claims own, Runnable afterStep) {
    this.own = own;
    this.afterStep = afterStep;
  }

  /**
   * Returns the parts' names, and none if the file is gone or no longer has this content. They have
   * the file's time, and its name after their ids, and so its place in line.
   */
  public List<FileName> split(
      FileName name, FileVersion version, byte[] content, List<byte[]> parts) throws IOException {
    Claim claim = own.claim(Place.QUEUE, name, UUID.randomUUID().toString()).orElse(null);
    if (claim == null) {
      return List.of();
    }

    if (!Arrays.equals(content, QueueFolder.read(claim.path(), content.length))) {
      own.putBackAs(claim, claim.id());
      return List.of();
    }
    afterStep.run();
    Path claims = own.folder();
    Path draft = claims.resolve(DRAFT + claim.id());
    Path ready = claims.resolve(READY + claim.id());
    try {
      write(Files.createDirectory(draft), name, version, parts);
      // The claim must be on disk first, or a power cut could leave both the file and its parts.
      Disk.sync(own.layout().root());
      Disk.sync(claims);
      Files.move(draft, ready, ATOMIC_MOVE);
    } catch (IOException e) {
      discard(draft);
      own.putBackAs(claim, claim.id());
      throw e;
    }
    afterStep.run();
    return finish(ready, List.of(claim));
  }

  /** Comes before the recovery of claims, which then puts back a file that was not split. */
  public void recover() throws IOException {
    Path claims = own.folder();
    for (Path entry : Disk.list(claims)) {
      String name = FileName.of(entry).escaped();
      if (name.startsWith(DRAFT)) {
        discard(entry);
      } else if (name.startsWith(READY)) {
        finish(
            entry,
            Claims.lookInto(claims).stream()
                .filter(claim -> name.equals(READY + claim.id()))
                .toList());
      }
    }
  }

  static boolean isAtWork(Path claims) throws IOException {
    return Disk.list(claims).stream()
        .anyMatch(entry -> FileName.of(entry).escaped().startsWith(READY));
  }

  private void write(Path draft, FileName name, FileVersion version, List<byte[]> parts)
      throws IOException {
    Enqueuer files = new Enqueuer(own.layout().root(), Clock.systemUTC());
    for (byte[] content : parts) {
      afterStep.run();
      files.write(
          name.aliasFor(UUID.randomUUID().toString()).in(draft), content, version.modified());
    }
    for (Path part : Disk.list(draft)) {
      Disk.sync(part);
    }
    Disk.sync(draft);
    afterStep.run();
  }

  /** The whole file is absent if an earlier try got as far as deleting it. */
  private List<FileName> finish(Path ready, List<Claim> whole) throws IOException {
    Path queue = own.layout().root();
    Path claims = own.folder();
    Disk.sync(claims);
    List<FileName> names = new ArrayList<>();
    for (Path part : Disk.list(ready)) {
      FileName name = FileName.of(part);
      Files.move(part, name.in(queue), ATOMIC_MOVE);
      names.add(name);
      afterStep.run();
    }
    Disk.sync(queue);
    for (Claim claim : whole) {
      own.delete(claim);

      afterStep.run();
    }
    Disk.sync(claims);
    Files.delete(ready);
    return names;
  }

  private static void discard(Path draft) throws IOException {
    if (Files.exists(draft)) {
      PathUtils.deleteDirectory(draft);
    }
  }
}
