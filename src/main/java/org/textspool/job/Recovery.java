package org.textspool.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.textspool.spool.Claim;
import org.textspool.spool.Claims;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.Splitter;
import org.textspool.store.Database;
import org.textspool.store.DatabaseException;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.store.Nodes;

/**
 * Finishes what dead nodes had in hand. A row that was left {@code sending} is in doubt, a move
 * that was owed is done again, and a file that was only claimed goes back. Every step can be cut
 * off and repeated.
 */
public final class Recovery {
  /** Beside its workers, a sender may hold a file that it splits and one that it settles. */
  private static final int OTHER_CLAIMS = 2;

  private final Mover mover;
  private final Set<String> stuck = new HashSet<>();

  /** Decides what becomes of an attempt that a sender did not live to finish. */
  public interface InFlight {
    MessageRow lose(MessageRow row, Path file) throws IOException;
  }

  /** The mover is the recovering node's own. */
  public Recovery(Mover mover) {
    this.mover = mover;
  }

  /** For a command, which is given only other commands to recover. */
  public boolean recover() throws IOException {
    return recover((row, file) -> row);
  }

  /** Answers whether there were any dead nodes. */
  public boolean recover(InFlight inFlight) throws IOException {
    boolean any = false;
    for (Nodes.Node dead : mover.member().takeOverFromDead(mover.database(), stuck)) {
      any = true;
      try {
        recover(dead, inFlight);
      } catch (UndeletableException e) {
        mover.notice().accept(String.valueOf(e.getMessage()));
        stuck.add(dead.owner().token());
      }
    }
    return any;
  }

  /** Fails if the folders show a node that the database does not know. */
  public void checkNothingIsLost() throws IOException {
    for (Path folder : unknownFolders(mover.database(), mover.claims().layout())) {
      throw lostWrites(folder);
    }
  }

  /** The folders of claims whose nodes the database does not know. */
  public static List<Path> unknownFolders(Database database, QueueLayout layout)
      throws IOException {
    // Listed before and after, so that no node that comes or goes meanwhile is taken for one.
    Set<String> unknown = new HashSet<>(Claims.all(layout).keySet());
    for (Nodes.Node node : database.read(tx -> new Nodes(tx).all())) {
      unknown.remove(node.owner().token());
    }
    unknown.retainAll(Claims.all(layout).keySet());
    return unknown.stream().map(layout.claimed()::resolve).toList();
  }

  private void recover(Nodes.Node dead, InFlight inFlight) throws IOException {
    String token = dead.owner().token();
    Database database = mover.database();
    Claims claims = Claims.takeOver(mover.claims().layout(), token, mover.member().token());
    new Splitter(claims).recover();
    Map<String, Claim> files = new HashMap<>();
    Claims.lookInto(claims.folder()).forEach(claim -> files.put(claim.id(), claim));
    List<MessageRow> owed = database.read(tx -> new Messages(tx).inHandOf(token));
    Set<String> untried = new HashSet<>(files.keySet());
    owed.forEach(row -> untried.remove(row.id()));
    if (untried.size() > dead.workers() + OTHER_CLAIMS) {
      throw lostWrites(claims.folder());
    }
    List<Mover.Move> moves = new ArrayList<>();
    for (MessageRow row : owed) {
      Claim claim = files.get(row.id());
      Path file = claim == null ? row.file().in(claims.layout()) : claim.path();
      boolean sending = row.state() == MessageRow.State.SENDING;
      moves.add(new Mover.Move(sending ? inFlight.lose(row, file) : row, claim));
      if (row.state() == MessageRow.State.SENT) {
        mover
            .notice()
            .accept("messages that an earlier run had sent were deleted, and not sent again");
      }
    }
    Mover ours = new Mover(database, mover.member(), claims, mover.sent(), mover.notice());
    for (String id : untried) {
      ours.giveBack(requireNonNull(files.get(id)), token);
    }
    ours.finish(moves);
    if (claims.removeIfEmpty()) {
      database.write(Database.Durability.LAZY, tx -> new Nodes(tx).removeIfIdle(token));
    }
  }

  private static IOException lostWrites(Path folder) {
    return DatabaseException.damaged(
        "the database has lost its latest writes, since it does not know what "
            + folder
            + " holds");
  }
}
