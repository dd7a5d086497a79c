package org.textspool.spool;

import org.textspool.util.Sha256;

/** One version of one file's content. */
public record Fingerprint(FileVersion version, String sha256) {
  public static Fingerprint of(FileVersion version, byte[] content) {
    return new Fingerprint(version, Sha256.hex(content));
  }
}
