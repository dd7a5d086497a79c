package org.textspool.spool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.textspool.message.FileName;
import org.textspool.util.Disk;

/**
 * What a queue's {@code .imports} folder remembers. An identity is the hash of a file's messages.
 *
 * <p>Guarantee: a row is noted as taken back only once its message is dropped, so a new import of
 * such rows doubles nobody.
 */
public record Imports(Path queue) {
  private static final String TAKEN_BACK = ".taken-back";

  /** When these messages were last queued whole. */
  public Optional<Instant> queuedAt(String identity) throws IOException {
    return FileVersion.of(record(identity))
        .filter(file -> file.size() > 0)
        .map(FileVersion::modified);
  }

  /** The id under which that was. */
  public Optional<ImportId> idOf(String identity) throws IOException {
    return readId(idFile(identity));
  }

  /** Whether a try got past its commit point and was cut off. */
  public boolean isUnfinished(String identity) {
    return Files.exists(ready(identity));
  }

  public boolean knows(ImportId id) {
    return Files.exists(takenBackFile(id));
  }

  /** Each with the time at which it was last queued or taken back. */
  public Map<ImportId, Instant> all() throws IOException {
    Map<ImportId, Instant> all = new HashMap<>();
    for (Path file : Disk.list(folder())) {
      ImportId id =
          ImportId.parse(FileName.of(file).escaped().replace(TAKEN_BACK, "")).orElse(null);
      if (id != null) {
        FileVersion.of(file).ifPresent(version -> all.put(id, version.modified()));
      }
    }
    return all;
  }

  /** The numbers of the rows that were taken back and have not been queued since. */
  public BitSet takenBack(ImportId id) throws IOException {
    BitSet rows = new BitSet();
    if (knows(id)) {
      for (String line : Files.readAllLines(takenBackFile(id), ISO_8859_1)) {
        if (line.matches("[0-9]{7}")) {
          rows.set(Integer.parseInt(line));
        }
      }
    }
    return rows;
  }

  /** Every number has seven digits, so one that was cut off is not read as another. */
  public void noteTakenBack(ImportId id, List<Integer> rows) throws IOException {
    String lines =
        rows.stream()
            .map(row -> String.format(Locale.ROOT, "\n%07d", row))
            .collect(Collectors.joining());
    Files.writeString(takenBackFile(id), lines, StandardOpenOption.APPEND);
    Disk.sync(takenBackFile(id));
  }

  /** Whether the database may know of rows that were taken back and are not noted here yet. */
  public boolean isBeingTakenBack(ImportId id) {
    return Files.exists(takingBackMark(id));
  }

  public void beginTakingBack(ImportId id) throws IOException {
    Files.write(takingBackMark(id), new byte[0]);
    Disk.sync(folder());
  }

  public void endTakingBack(ImportId id) throws IOException {
    Files.deleteIfExists(takingBackMark(id));
  }

  /** Deletes the texts of imports that were cut off before their commit and not run again. */
  public void discardAbandoned(Enqueuer files, Instant now) throws IOException {
    if (Files.isDirectory(folder(), NOFOLLOW_LINKS) && Files.isWritable(folder())) {
      for (StagedFiles staged : StagedFiles.in(files, folder())) {
        if (staged.isDraft() && staged.isAbandoned(now)) {
          staged.discard();
        }
      }
    }
  }

  static Optional<ImportId> readId(Path file) throws IOException {
    return Files.exists(file)
        ? ImportId.parse(Files.readString(file, ISO_8859_1))
        : Optional.empty();
  }

  Path folder() {
    return queue.resolve(".imports");
  }

  /** Empty until the batch is whole, and then holds the time. */
  Path record(String identity) {
    return folder().resolve(identity);
  }

  Path ready(String identity) {
    return folder().resolve(identity + ".ready");
  }

  Path idFile(String identity) {
    return folder().resolve(identity + ".id");
  }

  private Path takingBackMark(ImportId id) {
    return folder().resolve(id.name() + ".taking-back");
  }

  Path takenBackFile(ImportId id) {
    return folder().resolve(id.name() + TAKEN_BACK);
  }
}
