package org.textspool.message;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.textspool.util.Processes;
import org.textspool.util.Times;

/**
 * Who drains a queue.
 *
 * @param token differs for every taking of the lock, so a request cannot reach a later holder
 * @param role such as {@code run}, {@code watch} or {@code server}
 */
public record LockOwner(
    String token, String role, String host, long pid, String user, Instant since) {
  public static LockOwner thisProcess(String role, Instant now) {
    return new LockOwner(
        UUID.randomUUID().toString(),
        role,
        Processes.thisHost(),
        ProcessHandle.current().pid(),
        System.getProperty("user.name", "?"),
        now.truncatedTo(ChronoUnit.SECONDS));
  }

  public String describe() {
    return describe(Times.UTC);
  }

  public String describe(Times times) {
    return "process %d on %s (%s, user %s, since %s)"
        .formatted(pid, host, role, user, times.of(since));
  }
}
