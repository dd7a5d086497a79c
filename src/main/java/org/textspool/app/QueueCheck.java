package org.textspool.app;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.textspool.group.Membership;
import org.textspool.job.Recovery;
import org.textspool.message.FileName;
import org.textspool.spool.Claims;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.store.FileVersions;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.store.Nodes;
import org.textspool.store.Store;

/**
 * Verifies a queue's database and compares it with the files, changing neither. A sender may be at
 * work, so whatever seems amiss is looked at a second time.
 */
public final class QueueCheck {
  private static final int NAMED = 3;

  private final Store store;
  private final QueueLayout layout;
  private final List<String> problems = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();

  /**
   * Each entry says what was found, and what to do.
   *
   * @param notices what differs, and needs nobody
   */
  public record Result(boolean ok, List<String> problems, List<String> notices) {}

  /** Counts files, and remembers the first few. */
  private static final class Tally {
    private final List<String> first = new ArrayList<>();
    private long count;

    void add(Place place, FileName name) {
      if (++count <= NAMED) {
        first.add((place == Place.QUEUE ? "" : place.label() + "/") + name);
      }
    }

    void report(List<String> findings, String what, String advice) {
      if (count > 0) {
        findings.add(
            "%s: %d (%s%s). %s"
                .formatted(
                    what, count, String.join(", ", first), count > NAMED ? ", ..." : "", advice));
      }
    }
  }

  QueueCheck(Store store, QueueLayout layout) {
    this.store = store;
    this.layout = layout;
  }

  Result run() throws IOException {
    store.verify(true);
    checkNodes();
    Tally unknown = new Tally();
    Tally sent = new Tally();
    Tally gone = new Tally();
    for (Place place : Place.values()) {
      findUnknown(place, unknown, sent);
      findGone(place, gone);
    }
    sent.report(
        problems,
        "Files that wait under the id of a message that was sent",
        "They may have come from a backup, and would be sent again. Drop them, unless you want"
            + " that.");
    unknown.report(notices, "Files that are not picked up yet", "The next run reads them.");
    gone.report(
        notices,
        "Messages whose files have been taken away",
        "They will not be sent. If that was not meant, put the files back.");
    return new Result(problems.isEmpty(), problems, notices);
  }

  private void checkNodes() throws IOException {
    for (Path folder : Recovery.unknownFolders(store.database(), layout)) {
      problems.add(
          "The database has lost its latest writes, since it does not know what "
              + folder
              + " holds. Those messages may have been sent. See \"A damaged database\" in"
              + " docs/troubleshooting.md.");
    }
    Tally orphans = new Tally();
    store
        .database()
        .read(tx -> new FileVersions(tx).orphans())
        .forEach(row -> orphans.add(row.file().place(), row.file().name()));
    orphans.report(
        problems,
        "Messages in the hand of a process that the database does not know",
        "No run will finish them. Restore the database from a backup.");
    for (Nodes.Node node : store.database().read(tx -> new Nodes(tx).all())) {
      String token = node.owner().token();
      if (!Membership.isAlive(node, store, layout)
          && store.database().read(tx -> !new Messages(tx).inHandOf(token).isEmpty())) {
        notices.add(
            "A process ended with messages in hand: "
                + node.owner().describe()
                + ". The next run recovers them.");
      }
    }
  }

  private void findUnknown(Place place, Tally unknown, Tally sent) throws IOException {
    Path folder = place.in(layout);
    try (Stream<FileName> files = new QueueFolder(folder).names()) {
      Iterator<FileName> names = files.iterator();
      while (names.hasNext()) {
        List<FileName> some = new ArrayList<>();
        while (names.hasNext() && some.size() < FileVersions.AT_ONCE) {
          some.add(names.next());
        }
        some.removeAll(known(place, some));
        for (FileName name : some) {
          boolean over = place == Place.QUEUE && isOver(name);
          if (FileVersion.of(name.in(folder)).isPresent()) {
            (over ? sent : unknown).add(place, name);
          }
        }
      }
    }
  }

  private void findGone(Place place, Tally gone) throws IOException {
    Predicate<FileName> there = name -> Files.exists(name.in(place.in(layout)));
    for (FileName name :
        store
            .database()
            .read(tx -> new FileVersions(tx).namesExcept(place, there, Integer.MAX_VALUE))) {
      boolean claimed = false;
      for (MessageRow row : store.database().read(tx -> new Messages(tx).named(name))) {
        claimed |= Claims.holderOf(layout, row.id(), name).isPresent();
      }
      if (!claimed && !there.test(name) && known(place, List.of(name)).contains(name)) {
        gone.add(place, name);
      }
    }
  }

  private Set<FileName> known(Place place, List<FileName> names) throws IOException {
    return store.database().read(tx -> new FileVersions(tx).of(place, names)).keySet();
  }

  private boolean isOver(FileName name) throws IOException {
    String id = name.embeddedId().orElse(null);
    return id != null && store.database().read(tx -> new FileVersions(tx).isOver(id));
  }
}
