package org.textspool.search;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;
import org.textspool.message.FileName;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.util.Sha256;

/** A folder of a queue that can hold very many messages. */
enum Folder {
  FAILED(EnumSet.of(MessageState.FAILED)),
  HELD(EnumSet.of(MessageState.HELD)),
  QUEUE(EnumSet.of(MessageState.WAITING, MessageState.SCHEDULED, MessageState.DEFERRED));

  private static final int HASH_BITS = 61;

  @SuppressWarnings("ImmutableEnumChecker") // Set.copyOf gives a set that cannot change.
  private final Set<MessageState> states;

  Folder(Set<MessageState> states) {
    this.states = Set.copyOf(states);
  }

  static Folder of(MessageState state) {
    return switch (state) {
      case FAILED -> FAILED;
      case HELD -> HELD;
      default -> QUEUE;
    };
  }

  Set<MessageState> states() {
    return states;
  }

  boolean holdsAnyOf(Set<MessageState> asked) {
    return !Collections.disjoint(states, asked);
  }

  Path in(QueueLayout layout) {
    return switch (this) {
      case FAILED -> layout.failed().folder();
      case HELD -> layout.held().folder();
      case QUEUE -> layout.root();
    };
  }

  /** Opens no file, and stops counting at the number. */
  boolean hasMoreThan(int files, QueueLayout layout) throws IOException {
    if (!Files.isDirectory(in(layout))) {
      return false;
    }
    try (Stream<Path> entries = Files.list(in(layout))) {
      return entries.map(FileName::of).filter(QueueFolder::isMessageName).limit(files + 1L).count()
          > files;
    }
  }

  /** The number of a file's row. Those of one folder lie together. */
  long key(FileName name) {
    return firstKey() | (Sha256.firstLong(name.escaped()) >>> (Long.SIZE - HASH_BITS));
  }

  @SuppressWarnings("EnumOrdinal") // The index is thrown away when its form changes.
  long firstKey() {
    return (long) ordinal() << HASH_BITS;
  }

  long lastKey() {
    return firstKey() + (1L << HASH_BITS) - 1;
  }
}
