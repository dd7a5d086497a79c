package org.textspool.upgrade;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.textspool.message.FileName;
import org.textspool.spool.Claim;
import org.textspool.spool.Claims;
import org.textspool.spool.QueueLayout;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/** Finishes the moves of files that an earlier release left half done. Each can be repeated. */
record OldClaims(QueueLayout layout) {
  /** The node that all old claims pass to. It counts as dead, so the next sender recovers them. */
  static final String NODE = new UUID(0, 0).toString();

  private static final String SPLIT = ".split-";

  Path folder() {
    return layout.claimed().resolve(NODE);
  }

  void gather() throws IOException {
    Files.createDirectories(folder());
    List<Path> owners = new ArrayList<>(Disk.list(layout.state("nodes")));
    owners.add(layout.claimed());
    for (Path owner : owners) {
      for (Path entry : Disk.list(owner)) {
        if (!entry.equals(folder()) && !entry.endsWith(".pulse")) {
          Files.move(entry, folder().resolve(entry.getFileName()), ATOMIC_MOVE);
        }
      }
    }
    for (Path entry : Disk.list(folder())) {
      String name = Importer.nameOf(entry);
      if (name.startsWith(SPLIT)) {
        finishSplit(entry, name.substring(SPLIT.length()));
      }
    }
    deleteLeftovers();
    for (Path batch : Disk.list(layout.state("requests/staging"))) {
      finishRequest(batch);
    }
    for (Path changed : List.of(layout.root(), layout.claimed(), folder())) {
      Disk.sync(changed);
    }
  }

  /** They are named as this release names its own. */
  List<Claim> claims() throws IOException {
    return Claims.lookInto(folder());
  }

  private void deleteLeftovers() throws IOException {
    for (Claim claim : claims()) {
      // A file was put back by a link and then an unlink.
      Path twin = claim.name().in(layout.root());
      if (Files.exists(twin) && Files.isSameFile(twin, claim.path())) {
        Files.delete(claim.path());
      }
    }
    for (Path entry : Disk.list(folder())) {
      if (Importer.nameOf(entry).startsWith(".")
          || (Files.isDirectory(entry) && Disk.list(entry).isEmpty())) {
        Upgrade.delete(entry);
      }
    }
  }

  /** A file for several recipients had been replaced by its parts, which were being queued. */
  private void finishSplit(Path parts, String id) throws IOException {
    for (Path part : Disk.list(parts)) {
      Files.move(part, layout.root().resolve(part.getFileName()), ATOMIC_MOVE);
    }
    Disk.sync(layout.root());
    for (Claim claim : claims()) {
      if (claim.id().equals(id)) {
        Files.delete(claim.path());
      }
    }
    Disk.sync(folder());
  }

  /** A request counts once its key names it. Any other was never acknowledged. */
  private void finishRequest(Path batch) throws IOException {
    String name = Importer.nameOf(batch);
    if (JsonText.read(layout.state("requests/keys").resolve(name.split("\\.", 2)[0]))
        .filter(key -> name.equals(JsonText.text(key, "batch")))
        .isPresent()) {
      for (Path file : Disk.list(batch)) {
        String[] placeAndId = Importer.nameOf(file).split("\\.", 2);
        if (placeAndId.length == 2) {
          Files.move(file, FileName.forNew(placeAndId[1]).in(layout.root()), ATOMIC_MOVE);
        }
      }
    }
  }
}
