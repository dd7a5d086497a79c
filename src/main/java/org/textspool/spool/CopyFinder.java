package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.textspool.message.FileName;

/**
 * Looks on disk for the first copy of a message, which its producer may have replaced or removed.
 */
public record CopyFinder(QueueLayout layout) {
  /** Whether any worker of any node, alive or not, has the message in hand. */
  public boolean isClaimed(String id) throws IOException {
    return anyClaim(claim -> claim.id().equals(id));
  }

  /**
   * Whether the message with this id, which came under the same name as the copy, is still there.
   */
  boolean hasNamesake(Copy copy, String id) throws IOException {
    FileName alias = copy.name().aliasFor(id);
    DeadLetterFolder held = layout.held();
    // The claims are asked twice, since the file may be on its way from one place to another.
    return isClaimed(id)
        || Files.exists(alias.in(layout.root()))
        || Files.exists(alias.in(held.folder()))
        || Files.exists(copy.name().original().in(held.folder()))
        || isClaimed(id);
  }

  /** Reads the names of the whole queue. */
  boolean hasName(long hash) throws IOException {
    Predicate<FileName> sought = name -> Copy.hashOf(name) == hash;
    return anyClaim(claim -> sought.test(claim.name()))
        || anyIn(layout.held().folder(), sought)
        || anyIn(layout.root(), sought)
        || anyClaim(claim -> sought.test(claim.name()));
  }

  private boolean anyClaim(Predicate<Claim> test) throws IOException {
    for (Path folder : layout.claimFolders()) {
      if (Claims.lookInto(folder).stream().anyMatch(test)) {
        return true;
      }
    }
    return false;
  }

  private static boolean anyIn(Path folder, Predicate<FileName> test) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(FileName::of).anyMatch(test);
    } catch (NoSuchFileException e) {
      return false;
    }
  }
}
