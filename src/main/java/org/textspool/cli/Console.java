package org.textspool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.stream.JsonGenerator;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.textspool.util.JsonText;
import org.textspool.util.Printable;

/** The standard streams. Every line is made printable here, so no caller can forget it. */
record Console(InputStream in, PrintStream out, PrintStream err, boolean interactive) {
  @SuppressWarnings("SystemConsoleNull") // The launcher sets jdk.console, which keeps it so.
  static Console system() {
    return new Console(
        System.in, utf8(FileDescriptor.out), utf8(FileDescriptor.err), System.console() != null);
  }

  void say(String line) {
    out.println(Printable.line(line));
  }

  void warn(String line) {
    err.println("textspool: " + Printable.line(line));
  }

  /** Escapes what JSON allows as it is, and a terminal would act on. */
  void json(Consumer<JsonGenerator> members) {
    out.println(Printable.line(JsonText.line(members)));
  }

  /** Aligns all columns but the last. */
  void table(List<List<String>> rows) {
    int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], Printable.line(row.get(i)).length()));
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String cell = Printable.line(row.get(i));
        line.append(cell).append(" ".repeat(widths[i] - cell.length() + 2));
      }
      out.println(line.toString().stripTrailing());
    }
  }

  /** A page of a longer list, under its headings. */
  void page(List<String> headings, Stream<List<String>> rows, long total) {
    List<List<String>> all = Stream.concat(Stream.of(headings), rows).toList();
    table(all);
    if (all.size() - 1 < total) {
      say("%d of %d; --limit and --offset show others.".formatted(all.size() - 1, total));
    }
  }

  /** No terminal, or no answer, counts as a no. */
  boolean confirm(String question) {
    if (!interactive) {
      return false;
    }
    err.print(question + " [y/N] ");
    String answer =
        new BufferedReader(new InputStreamReader(in, UTF_8)).lines().findFirst().orElse("");
    return answer.strip().matches("(?i)y|yes");
  }

  private static PrintStream utf8(FileDescriptor stream) {
    return new PrintStream(new FileOutputStream(stream), true, UTF_8);
  }
}
