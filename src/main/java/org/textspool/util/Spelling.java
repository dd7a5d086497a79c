package org.textspool.util;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Guesses which name was meant by a misspelt one. */
public final class Spelling {
  private Spelling() {}

  /** Case does not count, and a short name allows one slip where a long one allows two. */
  public static Optional<String> nearest(String typed, Collection<String> names) {
    String lower = typed.toLowerCase(Locale.ROOT);
    return IntStream.rangeClosed(0, 2)
        .boxed()
        .flatMap(
            slips ->
                names.stream()
                    .filter(
                        name ->
                            (slips < 2 || name.length() > 5)
                                && isWithin(slips, lower, name.toLowerCase(Locale.ROOT))))
        .findFirst();
  }

  /** A slip is a letter added, left out, changed, or swapped with the next. */
  private static boolean isWithin(int slips, String typed, String known) {
    if (slips < 0 || Math.abs(typed.length() - known.length()) > slips) {
      return false;
    }
    if (typed.isEmpty() || known.isEmpty()) {
      return true;
    }
    String typedRest = typed.substring(1);
    String knownRest = known.substring(1);
    if (typed.charAt(0) == known.charAt(0)) {
      return isWithin(slips, typedRest, knownRest);
    }
    boolean swapped =
        typedRest.indexOf(known.charAt(0)) == 0 && knownRest.indexOf(typed.charAt(0)) == 0;
    return isWithin(slips - 1, typedRest, known)
        || isWithin(slips - 1, typed, knownRest)
        || isWithin(slips - 1, typedRest, knownRest)
        || (swapped && isWithin(slips - 1, typed.substring(2), known.substring(2)));
  }
}
