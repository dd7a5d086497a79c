package org.textspool.format;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shows a workbook's number as its format code says: as a date, a time, a price or plain digits.
 */
final class CellFormat {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?is)\"[^\"]*\"|[\\\\_*].|\\[[^\\]]*]|general|am/pm|a/p|e[+-]0+|([ymdhs])\\1*|.");
  private static final Pattern CONDITION = Pattern.compile("\\[([<>=]{1,2})(-?\\d+(?:\\.\\d+)?)]");
  private static final Pattern DAY_PART = Pattern.compile("(?i)y+|d+");
  private static final Pattern TIME_PART = Pattern.compile("(?i)h+|s+|\\[(h+|m+|s+)]");
  private static final Pattern THOUSANDS = Pattern.compile("(?<=\\d)(?=(\\d{3})+(?!\\d))");
  private static final MathContext SPREADSHEET = new MathContext(15);

  /** Windows's numbers for languages, as in {@code [$-407]}. */
  private static final Map<String, String> LANGUAGES =
      Map.of(
          "06", "da", "07", "de", "0a", "es", "0c", "fr", "10", "it", "13", "nl", "14", "nb", "15",
          "pl", "16", "pt", "1d", "sv");

  private static final Pattern LANGUAGE =
      Pattern.compile("\\[\\$[^-\\]]*-(?:([a-z]{2})-[^\\]]*|\\p{XDigit}*(\\p{XDigit}{2}))]");

  /** For positive numbers, negative ones and zero, unless they have conditions. */
  private final List<List<String>> sections = new ArrayList<>();

  private final Locale language;
  private final boolean showsDay;
  private final boolean showsTime;
  private final boolean halves;
  private final List<Integer> minutes;
  private final boolean allDigits;

  /**
   * A date or a time in a form that can be read in only one way.
   *
   * @param shown the parts that the cell shows, to be joined with other cells
   * @param whole all that it holds
   */
  record Moment(String shown, String whole) {}

  private CellFormat(String code) {
    sections.add(new ArrayList<>());
    for (MatchResult token : TOKEN.matcher(code).results().toList()) {
      if (token.group().equals(";")) {
        sections.add(new ArrayList<>());
      } else {
        sections.get(sections.size() - 1).add(token.group());
      }
    }
    List<String> tokens = sections.get(0);
    showsTime = tokens.stream().anyMatch(TIME_PART.asMatchPredicate());
    showsDay =
        tokens.stream()
            .anyMatch(DAY_PART.asMatchPredicate().or(part -> !showsTime && part.matches("[mM]+")));
    halves = tokens.stream().anyMatch(token -> token.matches("(?i)am/pm|a/p"));
    minutes = IntStream.range(0, tokens.size()).filter(at -> isMinute(tokens, at)).boxed().toList();
    // An exponent or a fraction would lose digits, which may be those of a phone number.
    allDigits =
        tokens.contains("@")
            || tokens.stream().anyMatch(token -> token.matches("[eE][+-]0+"))
            || code.contains("?/");
    Matcher named = LANGUAGE.matcher(code.toLowerCase(Locale.ROOT));
    language =
        named.find()
            ? Locale.forLanguageTag(
                named.group(1) != null
                    ? named.group(1)
                    : LANGUAGES.getOrDefault(named.group(2), "en"))
            : Locale.ENGLISH;
  }

  /**
   * The standard short date is shown as the reader's computer likes it, which only the order tells.
   */
  static CellFormat of(int id, @Nullable String code, TypedTime.@Nullable DateOrder order) {
    String day =
        order == null ? "yyyy-mm-dd" : order == TypedTime.DateOrder.DMY ? "dd/mm/yyyy" : "m/d/yyyy";
    if (id == 14 || id == 22) {
      return new CellFormat(id == 14 ? day : day + " h:mm");
    }
    if (code == null && id >= 27 && id <= 58) {
      // East Asian dates and times, whose codes a file does not spell out.
      return new CellFormat(id >= 32 && id <= 35 ? "h:mm" : day);
    }
    return new CellFormat(requireNonNullElse(code, "General"));
  }

  String show(BigDecimal stored, boolean from1904) {
    // Through a double, which is all that a cell can hold.
    BigDecimal number = BigDecimal.valueOf(stored.doubleValue()).round(SPREADSHEET);
    if (showsDay || showsTime) {
      return isInCalendar(number) ? showTime(number, from1904) : "########";
    }
    if (allDigits) {
      return number.stripTrailingZeros().toPlainString();
    }
    int section = sectionFor(number);
    return (number.signum() < 0 && section == 0 ? "-" : "")
        + showNumber(number.abs(), sections.get(section));
  }

  /** Null unless it is a date or a time. */
  @Nullable Moment moment(BigDecimal number, boolean from1904) {
    if (!(showsDay || showsTime) || !isInCalendar(number)) {
      return null;
    }
    LocalDateTime value = timeOf(number, from1904);
    String day = value.toLocalDate().toString();
    String time = value.toLocalTime().toString();
    boolean hasDay = showsDay || number.doubleValue() >= 1;
    boolean hasTime = showsTime || !value.toLocalTime().equals(LocalTime.MIDNIGHT);
    return new Moment(
        ((showsDay ? day : "") + " " + (showsTime ? time : "")).strip(),
        ((hasDay ? day : "") + " " + (hasTime ? time : "")).strip());
  }

  private int sectionFor(BigDecimal number) {
    Matcher condition = CONDITION.matcher(String.join("", sections.get(0)));
    if (condition.find()) {
      int side = number.compareTo(new BigDecimal(condition.group(2)));
      boolean met = condition.group(1).contains(side < 0 ? "<" : side > 0 ? ">" : "=");
      return met ? 0 : Math.min(1, sections.size() - 1);
    }
    int wanted = number.signum() < 0 ? 1 : number.signum() == 0 ? 2 : 0;
    return wanted < sections.size() && !sections.get(wanted).contains("@") ? wanted : 0;
  }

  private String showTime(BigDecimal number, boolean from1904) {
    LocalDateTime value = timeOf(number, from1904);
    List<String> tokens = sections.get(0);
    int hour = halves ? (value.getHour() + 11) % 12 + 1 : value.getHour();
    StringBuilder shown = new StringBuilder();
    for (int at = 0; at < tokens.size(); at++) {
      String token = tokens.get(at).toLowerCase(Locale.ROOT);
      shown.append(
          switch (token) {
            case "h", "hh" -> padded(hour, token);
            case "m", "mm" ->
                padded(minutes.contains(at) ? value.getMinute() : value.getMonthValue(), token);
            case "s", "ss" -> padded(value.getSecond(), token);
            case "[h]", "[hh]" -> padded(seconds(number) / 3600, token.substring(2));
            case "[m]", "[mm]" -> padded(seconds(number) / 60, token.substring(2));
            case "am/pm", "a/p" ->
                (value.getHour() < 12 ? "AM" : "PM").substring(0, token.length() / 2);
            default -> showDay(tokens.get(at), value);
          });
    }
    return shown.toString();
  }

  private String showDay(String token, LocalDateTime value) {
    return switch (token.toLowerCase(Locale.ROOT)) {
      case "y", "yy" -> padded(value.getYear() % 100, "yy");
      case "yyy", "yyyy" -> String.valueOf(value.getYear());
      case "d", "dd" -> padded(value.getDayOfMonth(), token);
      case "ddd" -> value.getDayOfWeek().getDisplayName(TextStyle.SHORT, language);
      case "dddd" -> value.getDayOfWeek().getDisplayName(TextStyle.FULL, language);
      case "mmm" -> value.getMonth().getDisplayName(TextStyle.SHORT, language);
      case "mmmm", "mmmmm" -> value.getMonth().getDisplayName(TextStyle.FULL, language);
      default -> literal(token);
    };
  }

  /** An m is the month, unless it follows the hour or the seconds follow it. */
  private static boolean isMinute(List<String> tokens, int at) {
    String letters = "";
    for (int i = 0; i < tokens.size(); i++) {
      String token = tokens.get(i);
      letters += i == at ? "*" : token.matches("(?i)\\[?[ymdhs]+]?") ? token : "";
    }
    return letters.matches("(?i).*(h]?\\*|\\*s).*");
  }

  private static String showNumber(BigDecimal plain, List<String> tokens) {
    BigDecimal number = tokens.contains("%") ? plain.movePointRight(2) : plain;
    int point = tokens.contains(".") ? tokens.indexOf(".") : tokens.size();
    List<String> after = tokens.subList(point, tokens.size());
    int decimals = (int) after.stream().filter(CellFormat::isDigit).count();
    String[] digits =
        (number.setScale(decimals, RoundingMode.HALF_UP).toPlainString() + ".").split("\\.", -1);
    StringBuilder shown = new StringBuilder(showWhole(digits[0], tokens.subList(0, point), number));
    int needed = number.setScale(decimals, RoundingMode.HALF_UP).stripTrailingZeros().scale();
    int next = 0;
    for (String token : after) {
      if (isDigit(token)) {
        shown.append(next < needed || token.equals("0") ? digits[1].substring(next, next + 1) : "");
        next++;
      } else {
        shown.append(literal(token));
      }
    }
    return shown.toString();
  }

  /** Fills the places from the right, and the first takes all the digits that are left. */
  private static String showWhole(String whole, List<String> tokens, BigDecimal number) {
    String left = whole.equals("0") ? "" : whole;
    long places = tokens.stream().filter(CellFormat::isDigit).count();
    StringBuilder shown = new StringBuilder();
    for (int at = tokens.size() - 1; at >= 0; at--) {
      String token = tokens.get(at);
      if (isDigit(token)) {
        int from = --places == 0 ? 0 : Math.max(0, left.length() - 1);
        shown.insert(0, left.isEmpty() && token.equals("0") ? "0" : left.substring(from));
        left = left.substring(0, from);
      } else if (token.equalsIgnoreCase("general")) {
        shown.insert(0, number.stripTrailingZeros().toPlainString());
      } else if (!token.equals(",")) {
        shown.insert(0, literal(token));
      }
    }
    return tokens.contains(",") ? THOUSANDS.matcher(shown).replaceAll(",") : shown.toString();
  }

  private static boolean isDigit(String token) {
    return token.length() == 1 && "0#?".contains(token);
  }

  /** Padding shows nothing in a text, and of all that stands in brackets only a currency does. */
  private static String literal(String token) {
    return switch (token.length() == 1 ? ' ' : token.charAt(0)) {
      case '"' -> token.substring(1, token.length() - 1);
      case '\\' -> token.substring(1);
      case '_', '*' -> "";
      case '[' -> token.startsWith("[$") ? token.substring(2).replaceFirst("[-\\]].*", "") : "";
      default -> token;
    };
  }

  private static String padded(long value, String token) {
    return (value < 10 && token.length() > 1 ? "0" : "") + value;
  }

  /** Up to the year 9999. */
  private static boolean isInCalendar(BigDecimal days) {
    return days.signum() >= 0 && days.doubleValue() < 2_957_000;
  }

  /** Rounded, since 09:00 may be stored as a hair less. */
  private static long seconds(BigDecimal days) {
    return Math.round(days.doubleValue() * 86_400);
  }

  private static LocalDateTime timeOf(BigDecimal days, boolean from1904) {
    return (from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, 30))
        .atStartOfDay()
        .plusSeconds(seconds(days));
  }
}
