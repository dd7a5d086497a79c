package org.textspool.gateway;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.textspool.message.Reply;

/** The meaning of a configured gateway's replies. With no rules, any 2xx is accepted. */
final class CustomReplies {
  private final List<ReplyRule> rules = new ArrayList<>();
  private final Function<Answer, String> id;
  private final Function<Answer, String> reason;
  private final boolean successIsEnough;

  CustomReplies(Account account) {
    // Rules that read the body outrank those that do not; then this order decides.
    read(account, "when-stop", Meaning.STOP);
    read(account, "when-throttled", Meaning.THROTTLED);
    read(account, "when-fault", Meaning.FAULT);
    read(account, "when-bad-number", Meaning.BAD_NUMBER);
    read(account, "when-rejected", Meaning.REJECTED);
    read(account, "when-accepted", Meaning.ACCEPTED);
    rules.sort(Comparator.comparing(rule -> rule.body() == null));
    successIsEnough = account.find("when-accepted").isEmpty();
    id = parsed(account, "id-at", ReplyRule::extractor).orElse(answer -> answer.at("/id"));
    reason = parsed(account, "reason-at", ReplyRule::extractor).orElse(answer -> "");
  }

  Reply judge(Answer answer) {
    Meaning meaning = meaningOf(answer);
    if (meaning == Meaning.ACCEPTED) {
      return Meaning.accepted(id.apply(answer));
    }
    String words = reason.apply(answer);
    return meaning.reply(
        answer, words.isEmpty() ? answer.words() : "HTTP " + answer.status() + ": " + words);
  }

  private Meaning meaningOf(Answer answer) {
    if (answer.isSuccess()
        && !answer.isWhole()
        && rules.stream().anyMatch(rule -> rule.body() != null)) {
      return Meaning.UNKNOWN;
    }
    for (ReplyRule rule : rules) {
      if (rule.matches(answer)) {
        return rule.meaning();
      }
    }
    if (answer.status() == 409) {
      // Under an Idempotency-Key, an earlier attempt is still being worked on.
      return Meaning.FAULT;
    }
    return answer.isSuccess() && successIsEnough ? Meaning.ACCEPTED : Meaning.ofStatus(answer);
  }

  private void read(Account account, String setting, Meaning meaning) {
    parsed(account, setting, text -> ReplyRule.parse(meaning, text)).ifPresent(rules::addAll);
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
