package org.textspool.format;

/** What a file's content tells about whether its writer has finished. */
public enum Completeness {
  /** More bytes could not improve it, though it may still be a bad message. */
  WHOLE,
  /** It ends early, and more bytes may mend it. */
  CUT_SHORT,
  /** The format has no end mark. */
  UNKNOWN
}
