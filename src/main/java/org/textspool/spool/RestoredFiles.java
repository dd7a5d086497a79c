package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;
import org.textspool.util.Sha256;

/** The files of a queue that was copied while they moved. Each step can be cut off and repeated. */
public record RestoredFiles(QueueLayout layout, MessageReader reader, Clock clock) {
  /** Brings all that was claimed or half imported into the queue, and leaves each message once. */
  public void gather(Claims own) throws IOException {
    for (Path folder : Disk.list(layout.claimed())) {
      if (Files.isDirectory(folder) && !folder.equals(own.folder())) {
        Claims theirs = new Claims(layout, folder);
        new Splitter(theirs).recover();
        for (Claim claim : Claims.lookInto(folder)) {
          theirs.putBack(claim);
        }
        theirs.sync(Set.of(Place.QUEUE));
        theirs.removeIfEmpty();
      }
    }
    finishImports();
    for (List<Path> namesakes : namesakes()) {
      deleteRepeats(namesakes);
    }
    Disk.sync(layout.root());
  }

  private void finishImports() throws IOException {
    Enqueuer files = new Enqueuer(layout.root(), clock);
    for (StagedFiles staged : StagedFiles.in(files, new Imports(layout.root()).folder())) {
      if (staged.isReady()) {
        try (ImportEnqueuer rest = new ImportEnqueuer(files, staged.name())) {
          rest.publish(count -> {});
        } catch (BadInputException e) {
          throw new IOException(e.getMessage(), e);
        }
      }
    }
  }

  /** Files that their producer gave one name. The one to keep comes first. */
  private Collection<List<Path>> namesakes() throws IOException {
    Map<FileName, List<Path>> groups = new HashMap<>();
    for (Place place : List.of(Place.HELD, Place.FAILED)) {
      for (Path file : Disk.list(place.in(layout))) {
        groups.computeIfAbsent(FileName.of(file).original(), name -> new ArrayList<>()).add(file);
      }
    }
    try (Stream<FileName> names = new QueueFolder(layout.root()).names()) {
      names
          .filter(name -> !name.original().equals(name))
          .forEach(
              alias ->
                  groups
                      .computeIfAbsent(alias.original(), name -> new ArrayList<>())
                      .add(alias.in(layout.root())));
    }
    groups.forEach(
        (name, files) -> {
          int shelved = (int) files.stream().filter(file -> !isWaiting(file)).count();
          files.add(shelved, name.in(layout.root()));
        });
    return groups.values();
  }

  /** A file for several recipients stands for the parts that it was split into. */
  private void deleteRepeats(List<Path> files) throws IOException {
    Set<String> seen = new HashSet<>();
    for (Path file : files) {
      FileVersion version = FileVersion.of(file).orElse(null);
      if (version == null || !Files.isReadable(file)) {
        continue;
      }
      byte[] content = QueueFolder.read(file, MessageReader.MAX_BYTES);
      if (!seen.add(version.modified() + Sha256.hex(content)) && isWaiting(file)) {
        Files.delete(file);
      }
      for (byte[] part : reader.parts(FileName.of(file).original().toString(), content)) {
        seen.add(version.modified() + Sha256.hex(part));
      }
    }
  }

  private boolean isWaiting(Path file) {
    return layout.root().equals(file.getParent());
  }
}
