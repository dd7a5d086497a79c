package org.textspool.spool;

/** A run that reads no message and ignores what recovery tells it. */
final class Unheard implements Recovery.Context {
  @Override
  public ClaimedFile parse(ClaimedFile file, String gateway) {
    return file;
  }

  @Override
  public void report(MessageReport report) {}

  @Override
  public void notice(String text) {}
}
