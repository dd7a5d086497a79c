package org.textspool.format;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.textspool.message.Recipient;

/** Finds one phone's number in free text, however people, gateways and file names write it. */
public final class Mentions {
  /** What is left where the number stood. It is safe in a URL and in JSON. */
  public static final String ERASED = "erased";

  private static final String GAP = "[\\h().\\p{Pd}/]{0,3}";
  private static final Pattern ANY_NUMBER = Pattern.compile("(?:[0-9]" + GAP + "){7}");
  private static final String NOT_IN_ANOTHER = "(?<![0-9+])(?<!\\+[0-9]{1,3}[ .(-]{1,2})";

  /** Without their country code, fewer digits could as well be a date or part of an id. */
  private static final int SHORTEST_NATIONAL = 9;

  private final List<String> spellings;
  private final Pattern pattern;

  public Mentions(Recipient phone) {
    spellings = Recipient.spellingsOf(phone.address());
    pattern =
        Pattern.compile(
            phone.isShortCode()
                ? "(?:^|(?<=\"))[sS]?" + phone + "(?=\"|$)"
                : spellings.stream()
                    .map(Mentions::patternOf)
                    .collect(Collectors.joining("|", "(?=[0-9+(])(?:", ")(?![0-9])")));
  }

  public static boolean mayHoldANumber(String text) {
    return ANY_NUMBER.matcher(text).find();
  }

  /** The addresses of the phone, with its key first. */
  public List<String> spellings() {
    return spellings;
  }

  /** Whether the text is the number and nothing else. */
  public boolean is(String text) {
    return spellings.contains(text) || pattern.matcher(text.strip()).matches();
  }

  public boolean isIn(String text) {
    return pattern.matcher(text).find();
  }

  public String hideIn(String text) {
    return pattern.matcher(text).replaceAll(ERASED);
  }

  private static String patternOf(String address) {
    String digits = address.substring(1);
    String code = String.valueOf(NumberPlans.international(digits).number().getCountryCode());
    String national = digits.startsWith(code) ? digits.substring(code.length()) : digits;
    String rest = String.join(GAP, national.split(""));
    String abroad = digits.startsWith(code) ? code + GAP + "(?:\\(0\\)" + GAP + ")?" + rest : rest;
    return "(?:\\+ ?|"
        + NOT_IN_ANOTHER
        + "(?:00 ?|011 ?)?)"
        + abroad
        + (national.length() < SHORTEST_NATIONAL ? "" : "|" + NOT_IN_ANOTHER + "\\(?0?" + rest);
  }
}
