package org.textspool.app;

import static java.util.Objects.requireNonNull;

import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbTransient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.textspool.app.RefusedException.Rule;
import org.textspool.format.MessageReader;
import org.textspool.search.CsvCheck;
import org.textspool.search.CsvFile;
import org.textspool.search.CsvImport;
import org.textspool.search.CsvListener;
import org.textspool.search.Page;
import org.textspool.search.Preview;
import org.textspool.spool.Action;
import org.textspool.spool.Enqueuer;
import org.textspool.spool.ImportId;
import org.textspool.spool.Imports;
import org.textspool.spool.MessageActions;
import org.textspool.spool.QueueStore;
import org.textspool.spool.StoredMessage;
import org.textspool.util.BadInputException;
import org.textspool.util.Times;

/** Queues a CSV file, and takes back what is unsent of one. */
public final class ImportService {
  /** The most rows that a kill can leave deleted but not noted as taken back. */
  private static final int DROPPED_AT_A_TIME = 1000;

  private final Supplier<Wiring> settings;

  /**
   * @param id what {@code drop --import} takes; null if nothing was queued
   * @param queued fewer than the messages if this finished an earlier try
   * @param leftOutRows those that do not meet the conditions
   * @param earlierRows those not queued again, because they were not taken back
   * @param refused nothing was queued, because of bad rows
   * @param preview set for a dry run
   */
  public record Imported(
      @JsonbProperty("import") @Nullable String id,
      long queued,
      long messages,
      long segments,
      long badRows,
      long repeatedRows,
      long leftOutRows,
      long earlierRows,
      List<CsvCheck.Problem> problems,
      List<String> warnings,
      @JsonbTransient boolean refused,
      @JsonbTransient Preview.@Nullable Result preview) {}

  public ImportService(Supplier<Wiring> settings) {
    this.settings = settings;
  }

  /** Reads the whole file first, so that a bad row keeps every row out unless told otherwise. */
  public Imported importCsv(ImportRequest request, CsvListener listener)
      throws IOException, BadInputException {
    Wiring wiring = settings.get();
    Path queue = wiring.layout().root();
    MessageReader reader = wiring.reader().typedAt(wiring.time().now(), request.dateOrder());
    CsvFile csv =
        new CsvFile(
            request.file(),
            wiring.charset(),
            request.toColumn(),
            reader,
            request.options(),
            request.where(),
            request.skipRepeats());
    try {
      CsvCheck check = CsvCheck.of(csv, listener);
      boolean refused = check.badRows() > 0 && !request.skipBadRows();
      CsvImport work =
          new CsvImport(
              new Imports(queue),
              csv,
              check,
              request.again(),
              new Times(wiring.zone().orElse(null)));
      CsvImport.Result result = new CsvImport.Result(null, 0, check.messages(), check.segments());
      Preview.Result shown = null;
      if (request.dryRun()) {
        Preview preview = new Preview(wiring.settings());
        work.preview(preview);
        shown = preview.result();
        result = new CsvImport.Result(null, 0, shown.messages(), shown.segments());
      } else if (!refused && check.messages() > 0) {
        result = work.run(new Enqueuer(queue, wiring.time().clock()), listener);
      }
      return new Imported(
          result.id() == null ? null : result.id().name(),
          result.queued(),
          result.messages(),
          result.segments(),
          check.badRows(),
          check.repeatedRows(),
          check.leftOutRows(),
          check.messages() - result.messages(),
          check.problems(),
          check.warnings(),
          refused,
          shown);
    } catch (BadInputException e) {
      throw e.at(request.file().toString());
    }
  }

  /**
   * Drops the import's messages that the request chooses, so that they can be imported anew. One
   * that may have arrived is dropped too, but still counts as sent.
   */
  public Views.Acted takeBack(String typedId, ActionRequest request)
      throws IOException, BadInputException {
    Wiring wiring = settings.get();
    Imports imports = new Imports(wiring.layout().root());
    ImportId id =
        ImportId.parse(typedId)
            .filter(imports::knows)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "this queue has no import "
                            + BadInputException.quoted(typedId)
                            + ": give the id that enqueue --csv printed"));
    try (QueueStore store = wiring.store()) {
      List<StoredMessage> chosen = messagesOf(id, request.selection(), wiring, store);
      if (chosen.size() > 1 && !request.confirmed().test(chosen.size())) {
        throw new RefusedException(
            Rule.NOT_CONFIRMED, "nothing was dropped; to delete all " + chosen.size() + " unsent");
      }
      Map<Boolean, List<StoredMessage>> inDoubt =
          chosen.stream()
              .collect(Collectors.partitioningBy(message -> message.attempts().inDoubt() > 0));
      try (MessageActions actions =
          new MessageActions(store, wiring.history(), wiring.time().clock(), request.user())) {
        List<StoredMessage> done = new ArrayList<>(actions.drop(requireNonNull(inDoubt.get(true))));
        List<StoredMessage> unsent = requireNonNull(inDoubt.get(false));
        for (int from = 0; from < unsent.size(); from += DROPPED_AT_A_TIME) {
          List<StoredMessage> dropped =
              actions.drop(
                  unsent.subList(from, Math.min(unsent.size(), from + DROPPED_AT_A_TIME)), true);
          imports.noteTakenBack(
              id, dropped.stream().mapToInt(message -> id.rowOf(message).orElseThrow()));
          done.addAll(dropped);
        }
        return Views.Acted.of(Action.DROP, chosen.size(), done, null);
      }
    }
  }

  private static List<StoredMessage> messagesOf(
      ImportId id, Selection selection, Wiring wiring, QueueStore store)
      throws IOException, BadInputException {
    return Searches.of(wiring)
        .items(selection.statesAmong(Action.DROP.appliesTo()), selection.filter(wiring), Page.ALL)
        .shown()
        .stream()
        .filter(message -> id.rowOf(message).isPresent())
        .toList();
  }
}
