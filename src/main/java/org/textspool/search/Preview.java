package org.textspool.search;

import com.carrotsearch.hppc.LongHashSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.policy.TextFitting;
import org.textspool.policy.Validator;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Settings;
import org.textspool.store.Past;
import org.textspool.util.Sha256;

/** What messages would be like and cost, found before they are queued. */
public final class Preview {
  private static final int FIRST_SAMPLES = 3;
  private static final int USUAL_MAX_SEGMENTS = 10;

  private final TextFitting fitting;
  private final int maxSegments;
  private final @Nullable Validator validator;
  private final TextCosts costs = new TextCosts();
  private final LongHashSet recipients = new LongHashSet();
  private final List<Sample> first = new ArrayList<>();
  private @Nullable Sample longest;
  private @Nullable Instant firstSendAt;
  private long tooLong;

  /** One message as it would go. */
  public record Sample(
      String to, String text, int segments, @Nullable Instant sendAt, @Nullable String ref) {}

  /**
   * @param recipients how many different ones there are
   * @param ucs2 the messages that go as UCS-2
   * @param tooLong those over {@code maxSegments}, which would fail
   * @param firstSendAt the earliest send time, which may have passed
   * @param samples the first few, and the longest
   * @param forecast null if the database cannot be read
   */
  public record Result(
      boolean dryRun,
      long messages,
      long recipients,
      long segments,
      long ucs2,
      List<TextCosts.Costly> forcingUcs2,
      TextCosts.Fitting fitting,
      long tooLong,
      int maxSegments,
      @Nullable Instant firstSendAt,
      List<Sample> samples,
      Forecast.@Nullable Result forecast) {
    /** Whether any would fail, or be held. */
    public boolean leavesSome() {
      return tooLong > 0 || (forecast != null && forecast.optedOut() + forecast.unsendable() > 0);
    }
  }

  /**
   * @param validator null without the gateways' settings; then the plain {@code max-segments}
   *     counts
   */
  public Preview(Settings settings, @Nullable Validator validator) {
    this.validator = validator;
    fitting = TextFitting.of(settings);
    maxSegments =
        settings.isSet(GatewayKeys.MAX_SEGMENTS)
            ? settings.number(GatewayKeys.MAX_SEGMENTS, 1, 255)
            : USUAL_MAX_SEGMENTS;
  }

  public void add(Message written) {
    Message message =
        validator == null
            ? fitting.fit(written, each -> Segments.of(each.text()).count() <= maxSegments)
            : Objects.requireNonNull(
                validator.validate(written, Instant.EPOCH, Past.NONE, Instant.EPOCH).message());
    Sample sample =
        new Sample(
            message.to().address(),
            message.text(),
            costs.add(message),
            message.schedule().sendAt(),
            message.ref());
    recipients.add(Sha256.firstLong(message.to().key()));
    tooLong += validator == null && sample.segments() > maxSegments ? 1 : 0;
    if (sample.sendAt() != null && (firstSendAt == null || sample.sendAt().isBefore(firstSendAt))) {
      firstSendAt = sample.sendAt();
    }
    if (first.size() < FIRST_SAMPLES) {
      first.add(sample);
    }
    if (longest == null || sample.segments() > longest.segments()) {
      longest = sample;
    }
  }

  public Result result(Forecast.@Nullable Result forecast) {
    List<Sample> samples = new ArrayList<>(first);
    if (longest != null && !samples.contains(longest)) {
      samples.add(longest);
    }
    return new Result(
        true,
        costs.messages(),
        recipients.size(),
        costs.segments(),
        costs.unicode(),
        costs.commonest(),
        costs.fitting(),
        tooLong,
        maxSegments,
        firstSendAt,
        samples,
        forecast);
  }
}
