package org.textspool.app;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.textspool.job.Run;
import org.textspool.policy.DoubtLookUp;
import org.textspool.spool.ClaimedFile;
import org.textspool.spool.DoubtSettler;
import org.textspool.spool.Doubts;

/**
 * Settles the doubts of a locked queue as evidence comes, and asks for it where that can be done.
 */
final class DoubtWatch {
  private static final Duration SHORTEST_GAP = Duration.ofSeconds(5);

  /** No gateway remembers a message for longer. */
  private static final Duration LONGEST_ASKED = Duration.ofDays(2);

  private static final int REQUESTS_IN_A_ROUND = 5;

  private final Run.Parts parts;
  private final Doubts doubts;
  private final DoubtSettler settler;
  private final DoubtLookUp lookUp;
  private final Map<String, Instant> nextAsked = new HashMap<>();

  DoubtWatch(Run.Parts parts) {
    this.parts = parts;
    this.doubts = parts.spool().doubts();
    this.settler = new DoubtSettler(parts.spool(), new RecoveryReport(parts));
    this.lookUp = new DoubtLookUp(parts.validator().gateways(), doubts);
  }

  synchronized void settle() throws IOException {
    for (ClaimedFile sent : settler.settleProven()) {
      parts.stats().countSettled(sent.id());
      parts.scheduler().withdraw(sent.claim().name(), sent.content().version());
    }
  }

  /** Called once a second, by one thread. The gaps between questions grow with a doubt's age. */
  void ask(BooleanSupplier closing) throws IOException {
    List<String> ids = doubts.unproven();
    nextAsked.keySet().retainAll(new HashSet<>(ids));
    Instant now = parts.time().now();
    Map<String, List<Doubts.Doubt>> batches = new HashMap<>();
    int requests = 0;
    for (String id : ids) {
      if (closing.getAsBoolean()) {
        return;
      }
      Doubts.Doubt doubt =
          nextAsked.getOrDefault(id, now).isAfter(now) ? null : doubts.find(id).orElse(null);
      if (doubt != null && requests + batches.size() < REQUESTS_IN_A_ROUND && isToAsk(doubt, now)) {
        List<Doubts.Doubt> batch =
            batches.computeIfAbsent(doubt.gateway(), gateway -> new ArrayList<>());
        batch.add(doubt);
        if (batch.size() >= lookUp.atOnce(doubt)) {
          requests++;
          lookUp.ask(requireNonNull(batches.remove(doubt.gateway())));
        }
      }
    }
    for (List<Doubts.Doubt> batch : batches.values()) {
      lookUp.ask(batch);
    }
  }

  /** Also notes when its turn comes next. */
  private boolean isToAsk(Doubts.Doubt doubt, Instant now) {
    Duration age = Duration.between(doubt.left(), now);
    boolean worth = lookUp.atOnce(doubt) > 0 && age.compareTo(LONGEST_ASKED) < 0;
    Duration gap = Collections.max(List.of(SHORTEST_GAP, age.dividedBy(2)));
    nextAsked.put(doubt.id(), worth ? now.plus(gap) : Instant.MAX);
    return worth;
  }
}
