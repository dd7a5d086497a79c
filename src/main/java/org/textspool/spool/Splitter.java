package org.textspool.spool;

import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.textspool.message.FileName;
import org.textspool.util.Disk;

/**
 * Replaces a file for several recipients by a file for each.
 *
 * <p>Guarantee: wherever this is cut off, {@link #recover} leaves in the queue either the file or
 * each of its parts once, and never both. The file is claimed, and its parts are staged beside the
 * claim, which is deleted once they are committed.
 *
 * <p>All of it lies in the owner's folder of claims. So a node that takes over that folder gets the
 * unfinished work with it, and an owner that was only asleep can take no further step.
 */
public final class Splitter {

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
    StagedFiles staged = new StagedFiles(files(), own.folder(), nameFor(claim));
    try {
      staged.begin();
      for (byte[] part : parts) {
        afterStep.run();
        staged.add(name.aliasFor(UUID.randomUUID().toString()), part, version.modified());
      }
      staged.sync();
      afterStep.run();
      // The claim must be on disk first, or a power cut could leave both the file and its parts.
      own.sync(Set.of(Place.QUEUE));
      staged.commit();
    } catch (IOException e) {
      staged.discard();
      own.putBackAs(claim, claim.id());
      throw e;
    }
    afterStep.run();
    return finish(staged, List.of(claim));
  }

  /** Comes before the recovery of claims, which then puts back a file that was not split. */
  public void recover() throws IOException {
    for (StagedFiles staged : unfinished()) {
      staged.discard();
      if (staged.isReady()) {
        finish(
            staged,
            Claims.lookInto(own.folder()).stream()
                .filter(claim -> staged.name().equals(nameFor(claim)))
                .toList());
      }
    }
  }

  boolean isAtWork() throws IOException {
    return unfinished().stream().anyMatch(StagedFiles::isReady);
  }

  /** The whole file is absent if an earlier try got as far as deleting it. */
  private List<FileName> finish(StagedFiles staged, List<Claim> whole) throws IOException {
    Disk.sync(own.folder());
    for (Claim claim : whole) {
      own.delete(claim);
      afterStep.run();
    }
    List<FileName> names = new ArrayList<>();
    staged.publish(
        part -> {
          names.add(part);
          afterStep.run();
        });
    // This fails if the folder has been taken over, and the work with it.
    Disk.sync(own.folder());
    return names;
  }

  /** A claimed file's own name may end as that of staged files does. */
  private List<StagedFiles> unfinished() throws IOException {
    return StagedFiles.in(files(), own.folder()).stream()
        .filter(staged -> staged.name().startsWith("."))
        .toList();
  }

  private Enqueuer files() throws IOException {
    return new Enqueuer(own.layout().root(), Clock.systemUTC());
  }

  private static String nameFor(Claim claim) {
    return ".split-" + claim.id();
  }
}
