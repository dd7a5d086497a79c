package org.textspool.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.textspool.format.Numbers;
import org.textspool.format.OptOutFile;
import org.textspool.message.OptOut;
import org.textspool.message.Recipient;
import org.textspool.message.Reply;
import org.textspool.search.Page;
import org.textspool.store.Database;
import org.textspool.store.OptOutTable;
import org.textspool.store.OptOuts;
import org.textspool.store.ReplyTable;
import org.textspool.store.Transaction;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;
import org.textspool.util.Printable;

/** What people do with textspool's own opt-out list. None of it needs the queue's lock. */
public record OptOutService(Database database, Numbers numbers, Clock clock) {
  private static final int AT_ONCE = 1000;

  /** The number as the list had it. */
  public record Removed(String removed) {}

  /** How many of a file's entries were new to the list, and how many were on it. */
  public record Imported(long added, long alreadyListed) {}

  /** The id of a reply that was no STOP. */
  public record Dismissed(String dismissed) {}

  /** The query is a number in any spelling, or some of its digits; empty for all. */
  public OptOutTable.Found list(String query, Page page) throws IOException {
    String whole = addressOf(query.strip());
    String part = query.strip().replaceAll("[\\h().-]", "").replaceFirst("^0+(?=[0-9])", "");
    return database.read(tx -> new OptOutTable(tx).find(whole, part, page.offset(), page.limit()));
  }

  /** Passes on the whole list by number, piece by piece and outside any transaction. */
  public void listAll(IOConsumer<List<OptOut>> reader) throws IOException {
    for (List<OptOut> some = after("");
        !some.isEmpty();
        some = after(some.get(some.size() - 1).number())) {
      reader.accept(some);
    }
  }

  /** Writes the whole list with the members of {@link #list}, and one entry on each line. */
  public void writeAll(OutputStream bytes) throws IOException {
    Writer out = new OutputStreamWriter(bytes, UTF_8);
    AtomicLong total = new AtomicLong();
    out.write("{\"optOuts\":[");
    listAll(
        some -> {
          for (OptOut entry : some) {
            out.write(total.getAndIncrement() == 0 ? "\n" : ",\n");
            out.write(Printable.line(JsonText.line(entry::writeTo)));
          }
        });
    out.write("\n],\"total\":" + total + "}\n");
    out.flush();
  }

  public OptOut add(String number, String reason, String user)
      throws IOException, BadInputException {
    Recipient recipient = numbers.parse(number.strip());
    String why = OptOutFile.checkedReason(reason);
    return database.write(Database.Durability.SYNCED, tx -> optOuts(tx).add(recipient, why, user));
  }

  /** Checks the whole file before it adds anything. If it is cut off, it can be run again. */
  public Imported addAll(IOSupplier<InputStream> file, String reason, String user)
      throws IOException, BadInputException {
    OptOut plain =
        new OptOut("", clock.instant(), OptOut.OPERATOR, OptOutFile.checkedReason(reason), user);
    AtomicLong added = new AtomicLong();
    long entries =
        new OptOutFile(file, numbers, plain)
            .read(
                some ->
                    added.addAndGet(
                        database.write(Database.Durability.SYNCED, tx -> add(some, tx))));
    return new Imported(added.get(), entries - added.get());
  }

  /** An entry can always be named as the list shows it, whatever the settings for numbers are. */
  public Removed remove(String number, String user) throws IOException, BadInputException {
    String typed = number.strip();
    if (typed.matches("\\+?[0-9]{2,17}") && remove(new Recipient(typed), user)) {
      return new Removed(Recipient.keyOf(typed));
    }
    Recipient recipient = numbers.parse(typed);
    if (!remove(recipient, user)) {
      throw new RefusedException(
          RefusedException.Rule.NO_SUCH_MESSAGE,
          recipient + " is not on textspool's own opt-out list");
    }
    return new Removed(recipient.key());
  }

  /**
   * Takes a possible STOP for one, which a START can lift like any other.
   *
   * @param number whom it came from; empty for its sender
   */
  public OptOut confirm(String reply, String number, String user)
      throws IOException, BadInputException {
    String from = undecided(reply).from();
    if (number.isBlank() && !from.matches("\\+[0-9]{7,17}")) {
      throw new BadInputException(
          "the sender "
              + BadInputException.quoted(from)
              + " is not one number for certain: give the number too");
    }
    String address = number.isBlank() ? from : numbers.parse(number.strip()).address();
    return database.write(
        Database.Durability.SYNCED,
        tx -> {
          new ReplyTable(tx).markDecided(reply);
          optOuts(tx)
              .add(new OptOut(address, clock.instant(), OptOut.STOP, "confirmed as a STOP", user));
          return new OptOutTable(tx).standing(address).orElseThrow().change();
        });
  }

  /** Takes a possible STOP for an ordinary reply, and leaves the list as it is. */
  public Dismissed dismiss(String reply) throws IOException {
    undecided(reply);
    database.change(Database.Durability.SYNCED, tx -> new ReplyTable(tx).markDecided(reply));
    return new Dismissed(reply);
  }

  private Reply undecided(String id) throws IOException {
    return database
        .read(tx -> new ReplyTable(tx).undecided(id))
        .orElseThrow(
            () ->
                new RefusedException(
                    RefusedException.Rule.NO_SUCH_MESSAGE,
                    "no possible STOP with the id "
                        + BadInputException.quoted(id)
                        + " waits for a decision"));
  }

  private boolean remove(Recipient number, String user) throws IOException {
    return database.write(Database.Durability.SYNCED, tx -> optOuts(tx).remove(number, user));
  }

  private long add(List<OptOut> entries, Transaction tx) throws IOException {
    long added = 0;
    for (OptOut entry : entries) {
      added += optOuts(tx).add(entry) ? 1 : 0;
    }
    return added;
  }

  private List<OptOut> after(String number) throws IOException {
    return database.read(tx -> new OptOutTable(tx).after(number, AT_ONCE));
  }

  private OptOuts optOuts(Transaction tx) {
    return new OptOuts(tx, clock.instant());
  }

  private String addressOf(String query) {
    try {
      return numbers.parse(query).key();
    } catch (BadInputException onlyPart) {
      return "";
    }
  }
}
