package org.textspool.policy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.function.Predicate;
import org.textspool.message.Attempts;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.message.TextFit;
import org.textspool.message.Transliteration;
import org.textspool.settings.MessageKeys;
import org.textspool.settings.Settings;
import org.textspool.transport.Transport;

/**
 * Decides how a text is made to fit. A message's own wishes come before these settings.
 *
 * @param cut whether every text that is too long is cut, and not only one that asks for it
 */
public record TextFitting(boolean cut, Transliteration transliterate) {
  private static final int MOST_SEGMENTS = 255;

  public static TextFitting of(Settings settings) {
    String level = settings.choice(MessageKeys.TRANSLITERATE, "off", "punctuation", "all");
    return new TextFitting(
        settings.isOn(MessageKeys.CUT), requireNonNull(Transliteration.labelled(level)));
  }

  /**
   * After its first request a message keeps that text, whatever the settings or the gateway are by
   * now, since an id must never go out with two.
   */
  public Message fit(Message message, Attempts past, Transport gateway) {
    return past.requests() > 0
        ? message.fitted(past.fit())
        : fit(message, fitted -> gateway.refusal(fitted).isEmpty());
  }

  /** The message as it would go through a gateway that takes those which pass the test. */
  public Message fit(Message message, Predicate<Message> takes) {
    TextFit fit =
        TextFit.saving(
            message.text(), requireNonNullElse(message.options().transliterate(), transliterate));
    Message whole = message.fitted(fit);
    if (!(cut || message.options().cut()) || takes.test(whole)) {
      return whole;
    }
    // Asking the gateway covers its own limits on length as well as max-segments. If it takes no
    // cut at all, the shortest is left, so that its refusal names the other cause.
    int fits = 1;
    int tooMany = Math.min(Segments.of(whole.text()).count(), MOST_SEGMENTS + 1);
    if (tooMany == 1) {
      return whole;
    }
    while (tooMany - fits > 1) {
      // From below, since gateways take few segments and a long cut costs the most.
      int middle = Math.min(2 * fits, (fits + tooMany) >>> 1);
      if (takes.test(message.fitted(fit.withCutTo(middle)))) {
        fits = middle;
      } else {
        tooMany = middle;
      }
    }
    return message.fitted(fit.withCutTo(fits));
  }
}
