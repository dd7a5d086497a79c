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
import org.textspool.util.JsonText;

/**
 * A folder of messages that wait for a person, each with its reason in {@code NAME.reason}.
 *
 * <p>Guarantee: nothing here is replaced. Creating the reason file reserves the name, and the
 * rename of the message is the commit point.
 */
public record DeadLetterFolder(Path folder) {
  private static final String ENDING = ".reason";
  private static final int LONGEST_NAME = 255 - ENDING.length();

  /** Moves the file here, under an alias if its name is taken, and returns that name. */
  FileName put(Path file, FileName name, ReasonFile why) throws IOException {
    Files.createDirectories(folder);
    FileName place = name;
    if (name.carriesOtherIdThan(why.id()) || !reserve(name, why)) {
      place = name.aliasFor(why.id());
      while (!reserve(place, why)) {
        place = name.aliasFor(UUID.randomUUID().toString());
      }
    }
    try {
      Files.move(file, place.in(folder), ATOMIC_MOVE);
    } catch (IOException e) {
      removeReasonOf(place, why.id());
      throw e;
    }
    return place;
  }

  public Optional<ReasonFile> reason(FileName name) throws IOException {
    return name.byteLength() > LONGEST_NAME
        ? Optional.empty()
        : JsonText.read(reasonFileOf(name)).flatMap(ReasonFile::from);
  }

  /**
   * Removes the reason file of a message that has left, unless another has taken the name since.
   */
  public void removeReasonOf(FileName name, @Nullable String id) throws IOException {
    if (reason(name).filter(why -> why.id().equals(id)).isPresent()) {
      Files.deleteIfExists(reasonFileOf(name));
    }
  }

  private boolean reserve(FileName name, ReasonFile why) throws IOException {
    if (name.byteLength() > LONGEST_NAME || Files.exists(name.in(folder), NOFOLLOW_LINKS)) {

      return false;
    }
    try {
      Files.writeString(
          reasonFileOf(name),
          why.toJson(name),
          StandardOpenOption.CREATE_NEW,
          StandardOpenOption.SYNC);
      return true;
    } catch (FileAlreadyExistsException e) {
      // Our own reservation, if a crash came before the rename.
      return reason(name).filter(found -> found.id().equals(why.id())).isPresent();
    }
  }

  private Path reasonFileOf(FileName name) {
    return new FileName(name.escaped() + ENDING).in(folder);
  }
}
