package org.textspool.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.textspool.message.FileName;
import org.textspool.util.Disk;

/** The files that only lie about: sent ones, replies that nobody took, and notes of imports. */
public record OldFiles(QueueLayout layout) {
  /** Deletes those from before then, and answers how many. It follows no link. */
  public int delete(Instant before) throws IOException {
    int deleted = 0;
    Set<Path> needed = notesOfWaitingImports();
    for (String name : List.of("sent", "incoming", ".imports")) {
      Path folder = layout.root().resolve(name);
      // A sent file keeps the time of its queueing, so its rename is what counts.
      String time = name.equals("sent") ? "unix:ctime" : "lastModifiedTime";
      for (Path file :
          Files.isDirectory(folder, NOFOLLOW_LINKS) ? Disk.list(folder) : List.<Path>of()) {
        deleted += !needed.contains(file) && SentFolder.deleteIfOlder(file, time, before) ? 1 : 0;
      }
    }
    return deleted;
  }

  /** Without them, the same sheet would be queued a second time, and could not be taken back. */
  private Set<Path> notesOfWaitingImports() throws IOException {
    Imports imports = new Imports(layout.root());
    Set<Path> needed = new HashSet<>();
    List<Path> idFiles =
        Disk.list(imports.folder()).stream()
            .filter(file -> file.toString().endsWith(".id"))
            .toList();
    Set<String> waiting;
    try (Stream<FileName> names =
        idFiles.isEmpty() ? Stream.empty() : new QueueFolder(layout.root()).names()) {
      waiting =
          names
              .flatMap(name -> name.original().embeddedId().stream())
              .map(id -> id.substring(id.lastIndexOf('-') + 1))
              .collect(Collectors.toSet());
    }
    for (Path idFile : idFiles) {
      String identity = FileName.of(idFile).escaped().replaceFirst("\\.id$", "");
      Imports.readId(idFile)
          .filter(id -> waiting.contains(id.name()) || imports.isUnfinished(identity))
          .ifPresent(
              id ->
                  Collections.addAll(
                      needed, idFile, imports.record(identity), imports.takenBackFile(id)));
    }
    return needed;
  }
}
