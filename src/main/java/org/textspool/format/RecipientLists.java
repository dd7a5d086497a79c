package org.textspool.format;

import static org.textspool.util.BadInputException.quoted;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.textspool.message.Recipient;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

/**
 * Reads recipients where the name of a list may stand for its numbers.
 *
 * @param lists each list's numbers as they were typed, by its name in lower case
 */
record RecipientLists(Numbers numbers, Map<String, List<String>> lists) {
  static final int MOST = 1000;

  private static final Pattern NAME = Pattern.compile("(?i)(?!s[0-9]+$)[a-z][a-z0-9-]*");

  /** One person is among the good only once, however often and in whatever spelling they came. */
  record Resolved(Set<Recipient> good, Set<MessageList.BadRecipient> bad) {}

  Resolved resolve(List<String> typed) throws BadInputException {
    Set<String> all = new LinkedHashSet<>();
    for (String each : typed) {
      List<String> members = lists.getOrDefault(name(each), List.of());
      all.addAll(members.isEmpty() ? List.of(each) : members);
      if (all.size() > MOST) {
        throw new BadInputException(
            "there are over " + MOST + " recipients: queue them with enqueue --csv");
      }
    }
    Resolved resolved = new Resolved(new LinkedHashSet<>(), new LinkedHashSet<>());
    Set<String> phones = new HashSet<>();
    for (String each : all) {
      try {
        Recipient one = one(each);
        if (phones.add(one.key())) {
          resolved.good().add(one);
        }
      } catch (BadInputException e) {
        resolved.bad().add(new MessageList.BadRecipient(each, e.reason()));
      }
    }
    return resolved;
  }

  /** For what is no list with members. */
  Recipient one(String typed) throws BadInputException {
    try {
      return numbers.parse(typed);
    } catch (BadInputException e) {
      if (!NAME.matcher(typed.strip()).matches()) {
        throw e;
      }
      throw new BadInputException(
          "%s is not one phone number, nor a list that has any: write one, in digits, such as +12025550101, or set recipients.%s"
              .formatted(quoted(typed), Printable.line(name(typed), 40)));
    }
  }

  boolean hasMembers(String typed) {
    return !lists.isEmpty() && !lists.getOrDefault(name(typed), List.of()).isEmpty();
  }

  private static String name(String typed) {
    return typed.strip().toLowerCase(Locale.ROOT);
  }
}
