package org.textspool.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.group.Membership;
import org.textspool.message.FileName;
import org.textspool.spool.Claim;
import org.textspool.spool.Claims;
import org.textspool.spool.DeadLetterFolder;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.ReasonFile;
import org.textspool.spool.SentFolder;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.store.Past;
import org.textspool.store.Transaction;
import org.textspool.util.Printable;

/**
 * Does the file operations that rows owe: deletes a file, or moves it to where its state says.
 *
 * <p>Guarantee: a row stops owing only once its move survives a power cut, and any move can be cut
 * off and done again. Nothing is deleted that differs from what its row describes.
 *
 * @param sent where sent files are kept instead of being deleted
 * @param notice is told of a file that was written to while it was being sent
 */
public record Mover(
    Database database,
    Membership member,
    Claims claims,
    @Nullable SentFolder sent,
    Consumer<String> notice) {

  /**
   * @param row as it was committed, with a node
   * @param claim null if the file is yet to be claimed
   */
  public record Move(MessageRow row, @Nullable Claim claim) {}

  /**
   * @param name what the file is called now; null if it was deleted or not found
   * @param holder another node that has the file, and will do the move
   */
  public record Moved(
      MessageRow row, boolean found, @Nullable FileName name, @Nullable String holder) {}

  /**
   * One file that cannot be moved keeps no other from it. It stays owed, and is thrown at the end.
   */
  public List<Moved> finish(List<Move> moves) throws IOException {
    List<Moved> done = new ArrayList<>();
    Set<Place> places = EnumSet.of(Place.QUEUE);
    IOException failure = null;
    for (Move move : moves) {
      try {
        done.add(move(move.row(), move.claim()));
        places.add(move.row().file().place());
        places.add(requireNonNullElse(move.row().state().place(), Place.QUEUE));
      } catch (IOException e) {
        failure = e;
      }
    }
    if (!done.isEmpty()) {
      claims.sync(places);
      database.change(Database.Durability.LAZY, tx -> clear(tx, done));
    }
    if (failure != null) {
      throw failure;
    }
    return done;
  }

  /**
   * Returns a file that was claimed, and of which nothing has been recorded.
   *
   * @param node the one in whose folder it lies
   */
  void giveBack(Claim claim, String node) throws IOException {
    String sha256 = QueueFolder.hashOf(claim.path());
    Optional<MessageRow> row =
        database.write(
            Database.Durability.SYNCED,
            tx -> {
              member.showLife(tx);
              return new Messages(tx).take(claim.id(), sha256, node);
            });
    if (row.isPresent()) {
      finish(List.of(new Move(row.get(), claim)));
    } else {
      claims.putBackAs(claim, UUID.randomUUID().toString());
    }
  }

  /** Claims the file from where it rests. Empty if what lies there is not this message's. */
  Optional<Claim> fetch(MessageRow row) throws IOException {
    MessageRow.File file = row.file();
    Claim claim =
        isFileOf(row, file.in(claims.layout()))
            ? claims.claim(file.place(), file.name(), row.id()).orElse(null)
            : null;
    if (claim != null && !isFileOf(row, claim.path())) {
      claims.putBackAs(claim, UUID.randomUUID().toString());
      return Optional.empty();
    }
    return Optional.ofNullable(claim);
  }

  private Moved move(MessageRow row, @Nullable Claim given) throws IOException {
    Place target = row.state().place();
    MessageRow.File file = row.file();
    FileName shelved =
        given == null && target != null && target != Place.QUEUE ? nameIn(target, row) : null;
    Claim claim = given != null || shelved != null ? given : fetch(row).orElse(null);
    if (file.place() != Place.QUEUE && file.place() != target) {
      shelf(file.place()).removeReasonOf(file.name(), row.id());
    }
    if (claim == null) {
      return unclaimed(row, shelved);
    } else if (target == null) {
      delete(row, claim);
      return new Moved(row, true, null, null);
    }
    Past past = row.past();
    FileName name =
        target == Place.QUEUE
            ? claims.putBack(claim)
            : claims.shelve(
                claim,
                target,
                new ReasonFile(
                    row.id(),
                    requireNonNull(row.endedAt()),
                    row.reason(),
                    past.attempts(),
                    file.sha256(),
                    requireNonNullElse(past.boundTo(), "")));
    return new Moved(row, true, name, null);
  }

  /** The move was done before a crash, or a worker has the file, or someone has taken it away. */
  private Moved unclaimed(MessageRow row, @Nullable FileName shelved) throws IOException {
    String holder =
        shelved == null
            ? Claims.holderOf(claims.layout(), row.id(), row.file().name()).orElse(null)
            : null;
    FileName name = row.state().place() == Place.QUEUE ? nameIn(Place.QUEUE, row) : shelved;
    return new Moved(row, name != null || holder != null, name, holder);
  }

  private @Nullable FileName nameIn(Place place, MessageRow row) throws IOException {
    for (FileName name : List.of(row.file().name().aliasFor(row.id()), row.file().name())) {
      Path path = name.in(place.in(claims.layout()));
      if (place == Place.QUEUE
          ? isFileOf(row, path)
          : FileVersion.of(path).isPresent()
              && shelf(place).reason(name).filter(why -> why.id().equals(row.id())).isPresent()) {
        return name;
      }
    }
    return null;
  }

  /** A producer that still had the file open may have written what the gateway has not seen. */
  private void delete(MessageRow row, Claim claim) throws IOException {
    boolean wasSent = row.state() == MessageRow.State.SENT;
    try {
      FileVersion version = FileVersion.of(claim.path()).orElse(null);
      if (version != null
          && !version.equals(row.file().version())
          && !hasContentOf(row, claim.path())) {
        claims.putBackAs(claim, UUID.randomUUID().toString());
        notice.accept(
            Printable.line(
                "%s was written to while it was being sent. Its first %d bytes went, and the whole file is queued again as a new message; have its producer write a dot-name and rename it"
                    .formatted(claim.name().original(), row.file().version().size())));
      } else if (version != null && wasSent && sent != null) {
        claims.keep(claim, sent);
      } else {
        claims.delete(claim);
      }
    } catch (IOException e) {
      throw wasSent ? new UndeletableException(claim, e) : e;
    }
  }

  /** The same text under the same name is a new message once the first has been deleted. */
  private static boolean isFileOf(MessageRow row, Path path) throws IOException {
    FileVersion version = FileVersion.of(path).orElse(null);
    if (version == null) {
      return false;
    }
    boolean unchanged = version.equals(row.file().version());
    return switch (row.state()) {
      case SENT -> unchanged && hasContentOf(row, path);
      case REMOVED -> unchanged;
      default -> (unchanged && !row.past().confirmed()) || hasContentOf(row, path);
    };
  }

  private static boolean hasContentOf(MessageRow row, Path path) throws IOException {
    String sha256 = QueueFolder.hashOf(path);
    return !sha256.isEmpty() && sha256.equals(row.file().sha256());
  }

  private void clear(Transaction tx, List<Moved> done) throws IOException {
    member.showLife(tx);
    Messages messages = new Messages(tx);
    for (Moved moved : done) {
      MessageRow row = moved.row();
      if (moved.name() != null) {
        messages.arrived(row, requireNonNull(row.state().place()), moved.name());
      } else if (moved.holder() != null) {
        messages.handOver(row, moved.holder());
      } else {
        messages.forget(row);
      }
    }
  }

  private DeadLetterFolder shelf(Place place) {
    return new DeadLetterFolder(place.in(claims.layout()));
  }
}
