package org.textspool.inbound;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.events.HistoryPolicy;
import org.textspool.format.Senders;
import org.textspool.inbound.Keywords.Match;
import org.textspool.inbound.Keywords.Wish;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Reply;
import org.textspool.store.OptOutTable;
import org.textspool.store.OptOuts;
import org.textspool.store.Outbox;
import org.textspool.store.OwedFiles;
import org.textspool.store.QueueSecret;
import org.textspool.store.ReplyParts;
import org.textspool.store.ReplyParts.Part;
import org.textspool.store.ReplyTable;
import org.textspool.store.SentTo;
import org.textspool.store.Transaction;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

/**
 * Takes incoming messages within one transaction: joins their parts, acts on STOP and START, and
 * records each reply with its event, the file that it is owed and any automatic answer.
 */
public final class Replies {
  private static final Duration LATELY = Duration.ofDays(30);

  private static final int LONGEST_KEYWORD = 30;

  private final Transaction tx;
  private final Rules rules;
  private final Instant now;
  private final ReplyParts parts;
  private final List<String> owed = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  /**
   * What the settings say of replies.
   *
   * @param history with whether it and the events have the texts of replies
   * @param window how long after a message a reply answers it; zero for never
   */
  public record Rules(
      Senders senders,
      Keywords keywords,
      AutoAnswers answers,
      HistoryPolicy history,
      Duration partsWait,
      Duration window) {}

  public Replies(Transaction tx, Rules rules, Instant now) {
    this.tx = tx;
    this.rules = rules;
    this.now = now;
    this.parts = new ReplyParts(tx);
  }

  /**
   * Passes over a message that has been taken before.
   *
   * @param calledAt when the gateway brought it
   */
  public void take(String gateway, IncomingMessage message, Instant calledAt) throws IOException {
    Part part =
        MultipartMessage.partOf(message, gateway, rules.senders(), QueueSecret.of(tx), calledAt);
    IncomingMessage.Part place = message.part();
    if (!parts.markSeen(part.id(), now)) {
      return;
    }
    if (place == null) {
      deliver(new MultipartMessage(List.of(part)), message.keyword());
    } else {
      join(MultipartMessage.nameOf(part, place.reference()), part);
    }
  }

  /** Makes replies of some messages whose parts have had their time. */
  public void closeOverdue() throws IOException {
    for (String name : parts.overdue(now.minus(rules.partsWait()))) {
      close(name);
    }
  }

  /** The ids of the files that are owed for what was recorded here. */
  public List<String> owed() {
    return owed;
  }

  /** What the operator is to be told, once this is committed. */
  public Set<String> warnings() {
    return warnings;
  }

  private void join(String name, Part part) throws IOException {
    if (parts.waiting(name).stream().anyMatch(other -> other.place() == part.place())) {
      // The sender has used the reference again, for another message.
      close(name);
    }
    parts.keep(name, part);
    MultipartMessage all = new MultipartMessage(parts.waiting(name));
    if (all.isWhole()) {
      close(name);
    } else if (part.place() == 1) {
      apply(all, wishIn(all));
    }
  }

  private void close(String name) throws IOException {
    deliver(new MultipartMessage(parts.waiting(name)), null);
    parts.close(name);
  }

  /**
   * @param keyword the gateway's own reading, which goes before ours
   */
  private void deliver(MultipartMessage incoming, @Nullable String keyword) throws IOException {
    Match match = keyword == null ? wishIn(incoming) : new Match(Wish.valueOf(keyword), keyword);
    String sender = incoming.first().reply().from();
    boolean listed = new OptOutTable(tx).isInForce(sender);
    apply(incoming, match);
    boolean unclear =
        match.wish() == Wish.UNCLEAR
            || (match.wish() == Wish.STOP && !incoming.first().fromNumber());
    Reply reply = unclear ? incoming.joined().asPossibleStop() : incoming.joined();
    if (!rules.window().isZero()) {
      reply = new SentTo(tx).match(reply, now.minus(rules.window()));
    }
    String said = keywordOf(incoming, match);
    if (incoming.first().fromNumber()) {
      rules.answers().decide(tx, reply, said, now).ifPresent(owed::add);
    }
    new OwedFiles(tx).add(reply.id(), JsonText.pretty(reply::writeTo));
    Reply shown = rules.history().withText() ? reply : reply.withoutText();
    if (!rules.history().isOff()) {
      keep(shown, said, !listed && new OptOutTable(tx).isInForce(sender));
    } else if (unclear) {
      new ReplyTable(tx).keepUntilDecided(reply, now);
    }
    new Outbox(tx).post("received", now, shown::writeTo);
    if (unclear) {
      new Outbox(tx).post("possible-stop", now, shown::writeTo);
      warnings.add(
          "a reply from %s may be a STOP: decide on it with 'textspool opt-out review'"
              .formatted(BadInputException.quoted(reply.from())));
    }
    owed.add(reply.id());
  }

  private void keep(Reply shown, String keyword, boolean optedOut) throws IOException {
    boolean kept =
        rules.history().withText()
            ? !keyword.isEmpty() && keyword.length() <= LONGEST_KEYWORD
            : Keywords.isConsent(keyword);
    new ReplyTable(tx).keep(shown, now);
    new ReplyTable(tx).classify(shown.id(), kept ? keyword : null, optedOut);
  }

  /** STOP and START stand for all their wordings, and only for what was taken as such. */
  private String keywordOf(MultipartMessage incoming, Match match) {
    if (match.wish() == Wish.STOP || match.wish() == Wish.START) {
      return match.wish().name();
    }
    Reply reply = incoming.joined();
    String keyword = Keywords.keywordIn(requireNonNull(reply.text()), rules.answers()::has);
    return Keywords.isConsent(keyword) || !incoming.isWhole() || reply.binary() != null
        ? ""
        : keyword;
  }

  private Match wishIn(MultipartMessage incoming) {
    Reply reply = incoming.joined();
    String text = requireNonNull(reply.text());
    if (reply.binary() != null) {
      // Some phones and links mark a plain text as data.
      byte[] bytes =
          text.length() % 2 == 0 && text.matches("\\p{XDigit}*")
              ? HexFormat.of().parseHex(text)
              : new byte[0];
      return rules.keywords().in(new String(bytes, UTF_8).replace("\0", "")).doubted();
    }
    Match match = rules.keywords().in(text);
    // A missing part can change the meaning of anything but STOP itself.
    return incoming.isWhole() || (incoming.at(1).isPresent() && match.equals(Match.STOP))
        ? match
        : match.doubted();
  }

  private void apply(MultipartMessage incoming, Match match) throws IOException {
    Reply reply = incoming.joined();
    boolean fromNumber = incoming.first().fromNumber();
    if (match.wish() == Wish.STOP) {
      for (String number : fromNumber ? List.of(reply.from()) : readingsOf(reply.from())) {
        new OptOuts(tx, now).stop(number, reply, match.word());
      }
    } else if (match.wish() == Wish.START && fromNumber) {
      new OptOuts(tx, now).start(reply, match.word());
    }
  }

  /** Those that an unclear sender can mean, and that were sent a message lately. */
  private List<String> readingsOf(String sender) throws IOException {
    String ending = Senders.endingOf(sender);
    return ending.isEmpty()
        ? List.of()
        : new ReplyTable(tx)
            .writtenTo("+%" + ending, now.minus(LATELY)).stream()
                .filter(number -> Senders.canMean(sender, number))
                .toList();
  }
}
