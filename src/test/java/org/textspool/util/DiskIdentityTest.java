package org.textspool.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskIdentityTest {
  /** Otherwise a quick copy that is given the inode of the deleted original would pass for it. */
  @Test
  void aFolderThatHasNotChangedSinceItsBirthIsKnownAsWellAsAnyOther(@TempDir Path parent)
      throws Exception {
    Path folder = Files.createDirectory(parent.resolve("queue"));
    Files.setLastModifiedTime(parent, FileTime.fromMillis(1000));
    String untouched = Disk.identity(folder);

    Files.setLastModifiedTime(folder, FileTime.fromMillis(1000));

    assertThat(Disk.identity(folder)).isEqualTo(untouched);
  }
}
