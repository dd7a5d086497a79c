package org.textspool.inbound;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.format.JsonFormat;
import org.textspool.format.Values;
import org.textspool.message.AnswerIds;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.message.Reply;
import org.textspool.message.Schedule;
import org.textspool.message.Teams;
import org.textspool.message.TextFit;
import org.textspool.settings.ReplyKeys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.spool.Enqueuer;
import org.textspool.store.Allowances;
import org.textspool.store.OptOutTable;
import org.textspool.store.OwedFiles;
import org.textspool.store.QueueSecret;
import org.textspool.store.Transaction;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/** The texts of the settings {@code answer.WORD}, and the rules for who gets one. */
public final class AutoAnswers {
  private static final Duration DAY = Duration.ofDays(1);

  private final Map<String, String> byKeyword = new HashMap<>();

  public AutoAnswers(Settings settings, Keywords keywords) {
    ReplyKeys.answers(settings)
        .forEach(
            (word, text) -> {
              String keyword = Keywords.folded(word);
              Keywords.Wish wish = keywords.in(word).wish();
              boolean consent = wish == Keywords.Wish.STOP || wish == Keywords.Wish.START;
              try {
                if (consent && !Keywords.isConsent(keyword)) {
                  throw new BadInputException(
                      "%s counts as %s: set answer.%s, or choose another word"
                          .formatted(keyword, wish, wish.name().toLowerCase(Locale.ROOT)));
                } else if (byKeyword.put(keyword, Values.text(text)) != null) {
                  throw new BadInputException("another answer has the same word: remove one");
                }
                Enqueuer.contentOf(Message.of(new Recipient("+12025550100"), text));
              } catch (BadInputException e) {
                throw new SettingsException("answer." + word + " is not usable: " + e.reason());
              }
            });
  }

  boolean has(String keyword) {
    return byKeyword.containsKey(keyword);
  }

  /**
   * Owes the queue the answer's file, if one is due, and gives its id.
   *
   * @param reply from a number for certain, and with its STOP or START in effect
   */
  Optional<String> decide(Transaction tx, Reply reply, String keyword, Instant now)
      throws IOException {
    String text = byKeyword.get(keyword);
    boolean stop = keyword.equals(Keywords.Wish.STOP.name());
    // A STOP that a later START has overtaken must not be confirmed either.
    if (text == null || new OptOutTable(tx).isInForce(reply.from()) != stop) {
      return Optional.empty();
    }
    long hash =
        QueueSecret.of(tx).number("answer\n" + Recipient.keyOf(reply.from()) + "\n" + keyword);
    if (new Allowances(tx).spentSince(hash, 1, now.minus(DAY)).isPresent()) {
      return Optional.empty();
    }
    new Allowances(tx).spend(hash, now, 1, now.plus(DAY));
    String id = AnswerIds.of(reply);
    byte[] content = JsonFormat.write(messageFor(reply, text));
    new OwedFiles(tx).add(id, new String(content, UTF_8));
    if (stop) {
      new OptOutTable(tx).allowConfirmation(reply.from(), id, Sha256.hex(content));
    }
    return Optional.of(id);
  }

  private static Message messageFor(Reply reply, String text) {
    return new Message(
        new Recipient(reply.from()),
        text,
        senderOf(reply),
        false,
        Schedule.ANY_TIME,
        null,
        reply.gateway(),
        List.of(),
        new Message.Options(
            null, null, false, null, requireNonNullElse(reply.team(), Teams.NONE), Map.of()),
        TextFit.NONE);
  }

  /** Null leaves it to the gateway's settings. */
  private static @Nullable String senderOf(Reply reply) {
    try {
      return Values.sender(reply.to());
    } catch (BadInputException unusable) {
      return null;
    }
  }
}
