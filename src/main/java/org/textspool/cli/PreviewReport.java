package org.textspool.cli;

import jakarta.json.JsonValue;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.search.Forecast;
import org.textspool.search.Preview;
import org.textspool.search.TextCosts;
import org.textspool.util.JsonText;
import org.textspool.util.Times;

/** Prints what a dry run has found out about texts. */
record PreviewReport(Invocation invocation) {
  /**
   * @param more a view whose members join the preview's in the JSON
   * @param andThen prints what follows the preview's own lines
   */
  void show(Preview.Result preview, Object more, Runnable andThen) {
    invocation.answer(
        json -> {
          Map<String, JsonValue> members = new TreeMap<>();
          Stream.of(more, preview)
              .forEach(view -> JsonText.parse(JsonText.of(view)).ifPresent(members::putAll));
          members.forEach(json::write);
        },
        () -> {
          print(preview);
          andThen.run();
        });
  }

  void printCosts(long ucs2, List<TextCosts.Costly> forcing, TextCosts.Fitting fitting) {
    Console console = invocation.console();
    if (ucs2 > 0) {
      console.say(ucs2 + " in UCS-2, at 70 characters a segment instead of 160, because of:");
      forcing.forEach(
          costly ->
              console.say(
                  "  %s %s in %d".formatted(costly.code(), costly.character(), costly.messages())));
    }
    if (fitting.punctuationWouldSave() > 0) {
      console.say(
          "transliterate=punctuation would save "
              + Words.count(fitting.punctuationWouldSave(), "segment")
              + ".");
    }
    if (fitting.allWouldSave() > fitting.punctuationWouldSave()) {
      console.say(
          "transliterate=all would save " + Words.count(fitting.allWouldSave(), "segment") + ".");
    }
    if (fitting.transliterated() > 0) {
      console.say(fitting.transliterated() + " would be transliterated.");
    }
    if (fitting.cut() > 0) {
      console.say(fitting.cut() + " would be cut to fit.");
    }
  }

  private void print(Preview.Result preview) {
    Console console = invocation.console();
    Times times = invocation.times();
    console.say(
        "Would queue %s in %s for %s%s"
            .formatted(
                Words.count(preview.messages(), "message"),
                Words.count(preview.segments(), "segment"),
                Words.count(preview.recipients(), "recipient"),
                preview.messages() > preview.samples().size()
                    ? ", such as:"
                    : preview.messages() == 0 ? "." : ":"));
    for (Preview.Sample sample : preview.samples()) {
      String when = sample.sendAt() == null ? "" : " at " + times.of(sample.sendAt());
      console.say(
          "  To %s%s, in %s:"
              .formatted(sample.to(), when, Words.count(sample.segments(), "segment")));
      sample.text().lines().forEach(line -> console.say("    " + line));
    }
    printCosts(preview.ucs2(), preview.forcingUcs2(), preview.fitting());
    if (preview.tooLong() > 0) {
      console.say(
          "%d would fail unless max-segments is above %d: shorten the text, or add --cut."
              .formatted(preview.tooLong(), preview.maxSegments()));
    }
    print(preview.forecast());
  }

  private void print(Forecast.@Nullable Result forecast) {
    Console console = invocation.console();
    if (forecast == null) {
      console.say(
          "The database cannot be read from here, so keys, limits and opt-outs are not checked.");
      return;
    }
    if (!forecast.unsent().isEmpty()) {
      console.say(
          "A run would send %d of them, and not %d:"
              .formatted(
                  forecast.sendable(),
                  forecast.duplicate() + forecast.optedOut() + forecast.unsendable()));
      forecast.unsent().forEach(each -> console.say("  " + each.to() + ": " + each.reason()));
    }
    if (forecast.limited() > 0) {
      console.say(forecast.limited() + " would be kept back by a limit at first.");
    }
  }
}
