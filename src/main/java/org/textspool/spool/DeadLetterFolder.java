package org.textspool.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * A folder of messages that wait for a person, each with its note in {@code NAME.reason}.
 *
 * <p>Guarantee: nothing here is replaced. Creating the note reserves the name, and the rename of
 * the message is the commit point.
 */
public record DeadLetterFolder(Path folder) {
  private static final String NOTE = ".reason";
  private static final int LONGEST_NAME = 255 - NOTE.length();

  /** Moves the file here, under an alias if its name is taken, and returns that name. */
  public FileName put(Path file, FileName name, ReasonFile note) throws IOException {
    Files.createDirectories(folder);
    FileName place = name;
    if (!reserve(name, note)) {
      place = name.aliasFor(note.id());
      while (!reserve(place, note)) {
        place = name.aliasFor(UUID.randomUUID().toString());
      }
    }
    try {
      Files.move(file, place.in(folder), ATOMIC_MOVE);
    } catch (IOException e) {
      removeNoteOf(place, note.id());
      throw e;
    }
    return place;
  }

  public static boolean isNote(FileName name) {
    return name.escaped().endsWith(NOTE);
  }

  public Optional<ReasonFile> note(FileName name) throws IOException {
    return name.byteLength() > LONGEST_NAME
        ? Optional.empty()
        : JsonText.read(noteOf(name)).flatMap(ReasonFile::from);
  }

  public void replaceNote(FileName name, ReasonFile note) throws IOException {
    Disk.replace(noteOf(name), note.toJson(name));
  }

  /** Removes the note of a message that has left, unless another has taken the name since. */
  public void removeNoteOf(FileName name, @Nullable String id) throws IOException {
    if (note(name).filter(note -> note.id().equals(id)).isPresent()) {
      Files.deleteIfExists(noteOf(name));
    }
  }

  private boolean reserve(FileName name, ReasonFile note) throws IOException {
    if (name.byteLength() > LONGEST_NAME
        || isNote(name)
        || Files.exists(name.in(folder), NOFOLLOW_LINKS)) {
      return false;
    }
    try {
      Files.writeString(noteOf(name), note.toJson(name), StandardOpenOption.CREATE_NEW);
      return true;
    } catch (FileAlreadyExistsException e) {
      // Our own reservation, if a crash came before the rename.
      return note(name).filter(found -> found.id().equals(note.id())).isPresent();
    }
  }

  private Path noteOf(FileName name) {
    return new FileName(name.escaped() + NOTE).in(folder);
  }
}
