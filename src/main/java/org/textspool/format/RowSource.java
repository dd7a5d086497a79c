package org.textspool.format;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.textspool.util.BadInputException;

/** The rows of a CSV file or of a workbook's sheet. */
interface RowSource extends Closeable {
  int LONGEST_ROW = 1 << 20;

  /** Null after the last. Empty rows are passed over. */
  CsvTable.@Nullable Row next() throws IOException, BadInputException;
}
