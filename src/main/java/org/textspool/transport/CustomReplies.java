package org.textspool.transport;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.textspool.message.SendResult;

/**
 * The meaning of a configured gateway's replies. With no rules, a 2xx is accepted unless its body
 * shows that it cannot be.
 */
final class CustomReplies {
  private final List<ReplyRule> rules = new ArrayList<>();
  private final Function<HttpReply, String> id;
  private final Function<HttpReply, String> reason;
  private final boolean successIsEnough;
  private final boolean expectsId;

  CustomReplies(Account account) {
    // Rules that read the body outrank those that do not; then this order decides.
    read(account, "when-doubt", ReplyClass.UNKNOWN);
    read(account, "when-stop", ReplyClass.STOP);
    read(account, "when-throttled", ReplyClass.THROTTLED);
    read(account, "when-fault", ReplyClass.FAULT);
    read(account, "when-unsubscribed", ReplyClass.UNSUBSCRIBED);
    read(account, "when-bad-number", ReplyClass.BAD_NUMBER);
    read(account, "when-rejected", ReplyClass.REJECTED);
    read(account, "when-accepted", ReplyClass.ACCEPTED);
    rules.sort(Comparator.comparing(rule -> rule.body() == null));
    successIsEnough = account.find("when-accepted").isEmpty();
    expectsId = account.find("id-at").isPresent();
    id = parsed(account, "id-at", ReplyRule::extractor).orElse(reply -> reply.at("/id"));
    reason = parsed(account, "reason-at", ReplyRule::extractor).orElse(reply -> "");
  }

  SendResult resultOf(HttpReply reply, String text) {
    ReplyClass replyClass = classify(reply);
    if (replyClass == ReplyClass.ACCEPTED) {
      String gatewayId = id.apply(reply);
      if (successIsEnough
          && (ErrorBodies.isPage(reply.body())
              ? gatewayId.isEmpty()
              : ErrorBodies.reportsError(reply, text))) {
        return new SendResult.InDoubt(reply.describe(), true, true);
      }
      return gatewayId.isEmpty() && expectsId
          ? new SendResult.Accepted(
              null, "id-at found no id in a reply; the history has the start of that reply")
          : ReplyClass.accepted(gatewayId);
    }
    String said = reason.apply(reply);
    return replyClass.result(
        reply, said.isEmpty() ? reply.describe() : "HTTP " + reply.status() + ": " + said);
  }

  private ReplyClass classify(HttpReply reply) {
    if (reply.isSuccess()
        && !reply.isWhole()
        && rules.stream().anyMatch(rule -> rule.body() != null)) {
      return ReplyClass.UNKNOWN;
    }
    for (ReplyRule rule : rules) {
      if (rule.matches(reply)) {
        return rule.replyClass();
      }
    }
    if (reply.status() == 409) {
      // Under an Idempotency-Key, an earlier attempt is still being worked on.
      return ReplyClass.FAULT;
    }
    return reply.isSuccess() && successIsEnough ? ReplyClass.ACCEPTED : ReplyClass.ofStatus(reply);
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
