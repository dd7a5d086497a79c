package org.textspool.spool;

import java.time.Instant;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Which copy has a dedup key, as the ledger holds it. Names and texts are hashes.
 *
 * @param owner the copy that counts
 * @param textGone an earlier text that went under this key before a correction, or zero
 * @param time from when {@code dedup-for} is counted
 * @param revision differs after each write, so that whoever decided on an older one must look again
 */
record KeyRecord(State state, Owner owner, long textGone, Instant time, long revision) {
  /** Stands for the time of queueing once a copy was tried, so that no other is older. */
  static final long TRIED = 0;

  enum State {
    /** It is known by its file, since it may have no id yet. */
    WAITING,
    /** It is known by its id: claimed, deferred or held. */
    TAKEN,
    SENT,
    DROPPED
  }

  /** What tells one copy from another. The id is empty if it has none. */
  record Owner(String id, long name, long inode, long queuedAt, long text) {}

  boolean isOnDisk() {
    return state == State.WAITING || state == State.TAKEN;
  }

  KeyRecord with(State next, Instant since) {
    return new KeyRecord(next, owner, textGone, since, revision + 1);
  }

  KeyRecord withTextGone(long text) {
    return new KeyRecord(state, owner, text, time, revision + 1);
  }

  String encode() {
    return LongStream.of(
            owner.name(),
            owner.inode(),
            owner.queuedAt(),
            owner.text(),
            textGone,
            time.toEpochMilli(),
            revision)
        .mapToObj(number -> Long.toString(number, Character.MAX_RADIX))
        .collect(Collectors.joining(" ", state + " " + owner.id() + " ", ""));
  }

  static KeyRecord decode(String text) {
    String[] words = text.split(" ", -1);
    long[] numbers =
        Arrays.stream(words)
            .skip(2)
            .mapToLong(word -> Long.parseLong(word, Character.MAX_RADIX))
            .toArray();
    return new KeyRecord(
        State.valueOf(words[0]),
        new Owner(words[1], numbers[0], numbers[1], numbers[2], numbers[3]),
        numbers[4],
        Instant.ofEpochMilli(numbers[5]),
        numbers[6]);
  }
}
