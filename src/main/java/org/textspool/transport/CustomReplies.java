package org.textspool.transport;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.textspool.message.SendResult;

/** The meaning of a configured gateway's replies. With no rules, any 2xx is accepted. */
final class CustomReplies {
  private final List<ReplyRule> rules = new ArrayList<>();
  private final Function<HttpReply, String> id;
  private final Function<HttpReply, String> reason;
  private final boolean successIsEnough;

  CustomReplies(Account account) {
    // Rules that read the body outrank those that do not; then this order decides.
    read(account, "when-stop", ReplyClass.STOP);
    read(account, "when-throttled", ReplyClass.THROTTLED);
    read(account, "when-fault", ReplyClass.FAULT);
    read(account, "when-bad-number", ReplyClass.BAD_NUMBER);
    read(account, "when-rejected", ReplyClass.REJECTED);
    read(account, "when-accepted", ReplyClass.ACCEPTED);
    rules.sort(Comparator.comparing(rule -> rule.body() == null));
    successIsEnough = account.find("when-accepted").isEmpty();
    id = parsed(account, "id-at", ReplyRule::extractor).orElse(answer -> answer.at("/id"));
    reason = parsed(account, "reason-at", ReplyRule::extractor).orElse(answer -> "");
  }

  SendResult judge(HttpReply answer) {
    ReplyClass replyClass = meaningOf(answer);
    if (replyClass == ReplyClass.ACCEPTED) {
      return ReplyClass.accepted(id.apply(answer));
    }
    String words = reason.apply(answer);
    return replyClass.reply(
        answer, words.isEmpty() ? answer.words() : "HTTP " + answer.status() + ": " + words);
  }

  private ReplyClass meaningOf(HttpReply answer) {
    if (answer.isSuccess()
        && !answer.isWhole()
        && rules.stream().anyMatch(rule -> rule.body() != null)) {
      return ReplyClass.UNKNOWN;
    }
    for (ReplyRule rule : rules) {
      if (rule.matches(answer)) {
        return rule.replyClass();
      }
    }
    if (answer.status() == 409) {
      // Under an Idempotency-Key, an earlier attempt is still being worked on.
      return ReplyClass.FAULT;
    }
    return answer.isSuccess() && successIsEnough
        ? ReplyClass.ACCEPTED
        : ReplyClass.ofStatus(answer);
  }

  private void read(Account account, String setting, ReplyClass replyClass) {
    parsed(account, setting, text -> ReplyRule.parse(replyClass, text)).ifPresent(rules::addAll);
  }

  private static <T> Optional<T> parsed(
      Account account, String setting, Function<String, T> parser) {
    try {
      return account.find(setting).map(parser);
    } catch (IllegalArgumentException e) {
      throw account.wrong(setting, String.valueOf(e.getMessage()));
    }
  }
}
