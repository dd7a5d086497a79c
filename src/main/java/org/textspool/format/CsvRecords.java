package org.textspool.format;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;
import org.textspool.util.Decoding;

/** The rows of a CSV file under one delimiter, with every fault put in words. */
final class CsvRecords implements RowSource {

  /** As many as a spreadsheet has. */
  private static final int MOST_COLUMNS = 16_384;

  private final Charset charset;
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private long sinceLastRow;

  CsvRecords(Path file, Charset unmarked, char delimiter) throws IOException {
    BOMInputStream bytes =
        BOMInputStream.builder()
            .setPath(file)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : unmarked;
    Reader bounded =
        new ProxyReader(new InputStreamReader(bytes, charset.newDecoder())) {
          @Override
          protected void afterRead(int count) throws IOException {
            sinceLastRow += count;
            if (sinceLastRow > LONGEST_ROW) {
              throw new CSVException("the row does not end");
            }
          }
        };
    parser =
        CSVFormat.RFC4180
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreSurroundingSpaces(true)
            .get()
            .parse(bounded);
    records = parser.iterator();
  }

  @Override
  public CsvTable.@Nullable Row next() throws IOException, BadInputException {
    while (true) {
      long line = parser.getCurrentLineNumber() + 1;
      List<String> cells = read(line);
      if (cells == null) {
        return null;
      }
      if (cells.stream().anyMatch(cell -> cell.indexOf('\0') >= 0)) {
        throw new BadInputException(
            "the file holds zero bytes, as binary data and UTF-16 without a mark do: save it as CSV"
                + " in UTF-8");
      }
      if (!cells.stream().allMatch(String::isEmpty)) {
        return new CsvTable.Row(line, cells, Map.of(), false);
      }
    }
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  private @Nullable List<String> read(long line) throws IOException, BadInputException {
    sinceLastRow = 0;
    try {
      if (!records.hasNext()) {
        return null;
      }
      CSVRecord row = records.next();
      if (row.size() > MOST_COLUMNS) {
        throw new BadInputException(
            "line " + line + ": the row is over the limit of " + MOST_COLUMNS + " cells");
      }
      return row.stream().map(CsvTable::tidy).toList();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CharacterCodingException) {
        throw new BadInputException(
            "the file is not CSV in " + charset + ": " + Decoding.SET_CHARSET);
      }
      if (sinceLastRow > LONGEST_ROW) {
        throw new BadInputException(
            "line "
                + line
                + ": the row is over the limit of "
                + LONGEST_ROW
                + " characters: shorten it, or close a quote that it leaves open");
      }
      if (e.getCause() instanceof CSVException) {
        throw new BadInputException(
            "line "
                + line
                + ": a quote is not closed, or text follows it: put the whole cell in quotes, and"
                + " double those inside it");
      }
      throw e.getCause();
    }
  }
}
