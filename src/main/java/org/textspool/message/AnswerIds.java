package org.textspool.message;

/**
 * An automatic answer has the id of its reply, as a UUID of version 5, which no other id has. That
 * spares a look-up for each other message. It gives no rights, since a producer can name a file as
 * it likes.
 */
public final class AnswerIds {
  private static final int VERSION_AT = 14;

  private AnswerIds() {}

  public static String of(Reply reply) {
    return new StringBuilder(reply.id()).replace(VERSION_AT, VERSION_AT + 1, "5").toString();
  }

  public static boolean isAnswer(String id) {
    return id.startsWith("5", VERSION_AT);
  }
}
