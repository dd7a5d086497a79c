package org.textspool.cli;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.textspool.app.Wiring;
import org.textspool.format.MessageReader;
import org.textspool.index.CsvFile;
import org.textspool.message.Message;
import org.textspool.settings.Keys;
import org.textspool.settings.SettingsException;
import org.textspool.spool.Enqueuer;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;

/** {@code enqueue}, of one message or of a sheet. */
final class EnqueueCommand implements Command {
  private static final List<String> VALUES =
      List.of("to", "text", "from", "ref", "priority", "send-at", "expires-at", "gateway");

  @Override
  public Usage usage() {
    return Usage.onQueue("enqueue", "Queue a message, or one for each row of a CSV file.")
        .option("to", "NUMBER", "The recipient.")
        .option(
            "text",
            "TEXT",
            "The text; without it, standard input. With --csv, a template such as 'Hi {name}'.")
        .option("from", "SENDER", "The sender.")
        .option("ref", "TEXT", "Your own reference, kept in the history.")
        .option("priority", "high|normal|low", "Default: normal.")
        .option("send-at", "TIME", "Not before this ISO 8601 time.")
        .option("expires-at", "TIME", "Not after this one.")
        .option("gateway", "NAME", "A configured gateway, where there are several.")
        .flag("flash", "Show it at once, where the gateway can.")
        .option(
            "csv",
            "FILE",
            "A header row, and a row for each message. Every option above may name {columns}.")
        .option(
            "to-column", "NAME", "The recipients' column. Default: to, phone, mobile or number.")
        .flag("skip-bad-rows", "Queue the good rows even if some are bad.")
        .flag("again", "Queue an import that was queued before.")
        .settings(Keys.READING);
  }

  @Override
  public int run(Invocation call) throws IOException, BadInputException {
    Wiring wiring = call.wiring();
    Enqueuer producer = new Enqueuer(wiring.layout().root(), wiring.time().clock());
    Map<String, String> values = values(call);
    if (values.containsKey("to") == call.option("csv").isPresent()) {
      throw new SettingsException("give either --to NUMBER or --csv FILE");
    }
    if (!values.containsKey("to")) {
      Path file = call.option("csv", Path::of).orElseThrow();
      CsvFile sheet =
          new CsvFile(
              file,
              wiring.charset(),
              call.option("to-column").orElse(null),
              wiring.reader(),
              values);
      return new ImportDialogue(call).run(producer, sheet);
    }
    if (!values.containsKey("text")) {
      values.put("text", standardInput(call.console(), wiring.charset()));
    }
    Message message = wiring.reader().compose(values);
    String id = producer.enqueue(message);
    call.answer(json -> Enqueuer.writeReceipt(json, id, message), () -> call.console().say(id));
    return Exit.OK;
  }

  private static Map<String, String> values(Invocation call) throws BadInputException {
    Map<String, String> values = new HashMap<>();
    for (String name : VALUES) {
      call.option(name).ifPresent(value -> values.put(name, value));
      // The JVM has put this mark where the locale could not decode the argument.
      if (values.getOrDefault(name, "").contains("\uFFFD")) {
        throw new BadInputException(
            "--"
                + name
                + " is not in the terminal's encoding: use a UTF-8 locale, or standard input with"
                + " --charset");
      }
    }
    if (call.has("flash")) {
      values.put("flash", "true");
    }
    return values;
  }

  /** The last line break is the one that echo or an editor adds. */
  private static String standardInput(Console console, Charset charset)
      throws IOException, BadInputException {
    if (console.interactive()) {
      console.warn("type the text, and end it with Ctrl-D");
    }
    byte[] typed = console.in().readNBytes(MessageReader.MAX_BYTES + 1);
    if (typed.length > MessageReader.MAX_BYTES) {
      throw new BadInputException(
          "the text is over the limit of " + MessageReader.MAX_BYTES / 1024 + " KiB: shorten it");
    }
    return Decoding.file(typed, charset, Decoding.SET_CHARSET)
        .replace("\r\n", "\n")
        .replaceFirst("\n\\z", "");
  }
}
