package org.textspool.search;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Segments;
import org.textspool.util.BadInputException;

/** What reading a whole CSV file found, before anything is queued. */
public final class CsvCheck {
  private static final int MOST_PROBLEMS = 1000;

  /** What sets one row's reason apart from another's with the same fault. */
  private static final Pattern PARTICULARS =
      Pattern.compile("(?<!column )(?<!\\w)'.*'(?!\\w)|[0-9]+");

  private final List<Problem> problems = new ArrayList<>();
  private final Map<String, Long> faults = new HashMap<>();
  private final Map<String, Long> notices = new LinkedHashMap<>();
  private long messages;
  private long segments;
  private long badRows;
  private long repeatedRows;
  private long leftOutRows;
  private String identity = "";

  /** A bad row. */
  public record Problem(long line, String reason) {
    private String fault() {
      return PARTICULARS.matcher(reason).replaceAll("");
    }
  }

  private CsvCheck() {}

  public static CsvCheck of(CsvFile csv, CsvListener listener)
      throws IOException, BadInputException {
    if (!Files.isRegularFile(csv.file()) || !Files.isReadable(csv.file())) {
      throw new BadInputException(
          "there is no such file, or this user cannot read it; a pipe will not do, as it is read"
              + " twice");
    }
    CsvCheck check = new CsvCheck();
    check.identity = csv.read(check.new Counter(listener, csv.campaign()));
    check.tellOfBadRows(csv, listener);
    return check;
  }

  public long messages() {
    return messages;
  }

  public long segments() {
    return segments;
  }

  public long badRows() {
    return badRows;
  }

  public long repeatedRows() {
    return repeatedRows;
  }

  public long leftOutRows() {
    return leftOutRows;
  }

  /** The first of the bad rows. */
  public List<Problem> problems() {
    return List.copyOf(problems);
  }

  /** Each warning once, with the number of rows that it is about. */
  public List<String> warnings() {
    return notices.entrySet().stream()
        .map(
            notice ->
                "in %d of %d rows, %s".formatted(notice.getValue(), messages, notice.getKey()))
        .toList();
  }

  public String identity() {
    return identity;
  }

  private void tellOfBadRows(CsvFile csv, CsvListener listener)
      throws IOException, BadInputException {
    Optional<Problem> shared =
        problems.stream()
            .filter(problem -> messages == 0 && count(problem) > Math.max(1, badRows / 2))
            .findFirst();
    shared.ifPresent(first -> listener.allBad(count(first), first));
    String told = shared.map(Problem::fault).orElse(null);
    Consumer<Problem> tell =
        problem -> {
          if (!problem.fault().equals(told)) {
            listener.bad(problem.line(), problem.reason());
          }
        };
    if (badRows <= MOST_PROBLEMS) {
      problems.forEach(tell);
    } else if (shared.isEmpty() || count(shared.get()) < badRows) {
      // Reading again costs less than keeping a million reasons.
      csv.read(
          new CsvFile.Rows() {
            @Override
            public void good(int number, Message message, byte[] content) {}

            @Override
            public void bad(long line, String reason) {
              tell.accept(new Problem(line, reason));
            }
          });
    }
  }

  private long count(Problem problem) {
    return faults.getOrDefault(problem.fault(), 0L);
  }

  private final class Counter implements CsvFile.Rows {
    private final CsvListener listener;
    private final @Nullable CampaignSheet campaign;

    Counter(CsvListener listener, @Nullable CampaignSheet campaign) {
      this.listener = listener;
      this.campaign = campaign;
    }

    @Override
    public void good(int number, Message message, byte[] content) throws IOException {
      if (campaign != null) {
        campaign.add(message, content);
      }
      segments += Segments.of(message.text()).count();
      message.notices().forEach(notice -> notices.merge(notice, 1L, Long::sum));
      listener.progress(CsvListener.Stage.CHECKED, ++messages);
    }

    @Override
    public void bad(long line, String reason) {
      Problem problem = new Problem(line, reason);
      if (badRows++ < MOST_PROBLEMS) {
        problems.add(problem);
        faults.putIfAbsent(problem.fault(), 0L);
      }
      faults.computeIfPresent(problem.fault(), (fault, rows) -> rows + 1);
    }

    @Override
    public void repeated(long line, long firstLine) {
      repeatedRows++;
      listener.repeated(line, firstLine);
    }

    @Override
    public void leftOut() {
      leftOutRows++;
    }

    @Override
    public void hidden() {
      notices.merge(
          "the row is hidden or filtered out in the workbook, and goes all the same: use --where to"
              + " leave it out",
          1L,
          Long::sum);
    }
  }
}
