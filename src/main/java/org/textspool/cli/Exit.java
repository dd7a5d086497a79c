package org.textspool.cli;

/** The exit codes. */
final class Exit {
  static final int OK = 0;
  static final int FAILED = 1;
  static final int USAGE = 2;
  static final int SOME_LEFT = 3;

  private Exit() {}
}
