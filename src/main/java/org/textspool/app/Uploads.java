package org.textspool.app;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.textspool.format.CsvTable;
import org.textspool.format.TypedTime;
import org.textspool.search.CsvCheck;
import org.textspool.search.CsvListener;
import org.textspool.search.Preview;
import org.textspool.util.BadInputException;

/** Imports a CSV file that arrives over HTTP, with the options of {@code enqueue --csv}. */
public record Uploads(ImportService imports, Charset charset, String team) {
  /** Under what an application server takes by default. */
  public static final int MOST_BYTES = 8 * 1024 * 1024;

  private static final Set<String> MEMBERS =
      Set.of(
          "text",
          "from",
          "ref",
          "priority",
          "send-at",
          "expires-at",
          "expires-in",
          "recipient-zone",
          "gateway",
          "dedup-key",
          "transliterate");
  private static final Set<String> CHOICES =
      Set.of(
          "to-column",
          "sheet",
          "charset",
          "date-order",
          "time-zone",
          "where",
          "skip-bad-rows",
          "skip-repeats",
          "again",
          "replace",
          "yes");

  /**
   * What an import would do. It has either a problem, or a result and a preview.
   *
   * @param columns the header's, if it was found
   */
  public record Checked(
      List<String> columns,
      @Nullable String problem,
      ImportService.@Nullable Result result,
      Preview.@Nullable Result preview) {}

  private interface Use<T> {
    T of(Path file) throws IOException, BadInputException;
  }

  /** Queues nothing. */
  public Checked check(byte[] csv, Map<String, List<String>> options)
      throws IOException, BadInputException {
    return stored(
        csv,
        file -> {
          ImportRequest request = request(file, options, true);
          List<String> columns = List.of();
          try (CsvTable table = CsvTable.open(file, request.layout())) {
            columns = table.header();
            ImportService.Result result = run(request, options, "");
            return new Checked(
                columns,
                null,
                result,
                result instanceof ImportService.Imported plain ? plain.preview() : null);
          } catch (BadInputException e) {
            return new Checked(columns, e.reason(), null, null);
          }
        });
  }

  public ImportService.Result queue(byte[] csv, Map<String, List<String>> options, String user)
      throws IOException, BadInputException {
    ImportService.Result result =
        stored(csv, file -> run(request(file, options, false), options, user));
    if (result.refused()) {
      CsvCheck.Problem first = result.problems().get(0);
      throw new BadInputException(
          "nothing was queued, because of bad rows; the first is line %d: %s"
              .formatted(first.line(), first.reason()));
    }
    return result;
  }

  /** The temporary file's name would tell the caller nothing. */
  private ImportService.Result run(
      ImportRequest request, Map<String, List<String>> options, String user)
      throws IOException, BadInputException {
    Map<String, String> given = firstOf(options);
    String campaign = given.get("replace");
    try {
      // The result has all that an answer can tell.
      CsvListener deaf = (stage, messages) -> {};
      return campaign == null
          ? imports.importCsv(request, deaf)
          : imports.replace(
              request, new CampaignService.Request(campaign, isOn(given, "yes"), user), deaf);
    } catch (BadInputException e) {
      throw new BadInputException(e.reason().replace(request.file() + ": ", ""));
    }
  }

  /** An import reads its file more than once. Only this user can read a temporary file. */
  private static <T> T stored(byte[] csv, Use<T> use) throws IOException, BadInputException {
    Path file = Files.createTempFile("textspool-upload-", ".csv");
    try {
      return use.of(Files.write(file, csv));
    } finally {
      Files.deleteIfExists(file);
    }
  }

  /** A misspelt option is refused, since ignoring it could send to the wrong people. */
  private ImportRequest request(Path file, Map<String, List<String>> options, boolean dryRun)
      throws BadInputException {
    Set<String> known = new TreeSet<>(MEMBERS);
    known.addAll(CHOICES);
    if (!known.containsAll(options.keySet())) {
      throw new BadInputException("the options are " + known);
    }
    Map<String, String> given = firstOf(options);
    if (given.getOrDefault("dedup-key", "none").isBlank()) {
      throw new BadInputException("dedup-key is empty: give a key, or leave the option out");
    }
    Map<String, String> members = new HashMap<>(given);
    members.keySet().retainAll(MEMBERS);
    members.put("team", team);
    return new ImportRequest(
        file,
        new CsvTable.Layout(
            charset(given.get("charset")),
            given.get("sheet"),
            given.get("to-column"),
            dateOrder(given.get("date-order"))),
        members,
        options.getOrDefault("where", List.of()),
        isOn(given, "skip-bad-rows"),
        isOn(given, "skip-repeats"),
        isOn(given, "again"),
        dryRun);
  }

  private Charset charset(@Nullable String typed) throws BadInputException {
    try {
      return typed == null ? charset : Charset.forName(typed.strip());
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          "charset must be an encoding such as UTF-8, ISO-8859-15 or windows-1252");
    }
  }

  private static Map<String, String> firstOf(Map<String, List<String>> options) {
    Map<String, String> given = new HashMap<>();
    options.forEach((name, values) -> given.put(name, values.stream().findFirst().orElse("")));
    return given;
  }

  private static boolean isOn(Map<String, String> given, String name) throws BadInputException {
    String value = given.getOrDefault(name, "false");
    if (!value.matches("true|false")) {
      throw new BadInputException(name + " must be true or false");
    }
    return value.equals("true");
  }

  private static TypedTime.@Nullable DateOrder dateOrder(@Nullable String typed)
      throws BadInputException {
    if (typed != null && !typed.matches("dmy|mdy")) {
      throw new BadInputException("date-order must be dmy or mdy");
    }
    return typed == null ? null : TypedTime.DateOrder.valueOf(typed.toUpperCase(Locale.ROOT));
  }
}
