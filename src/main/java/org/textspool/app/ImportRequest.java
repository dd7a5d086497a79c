package org.textspool.app;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.textspool.format.CsvTable;

/**
 * A CSV file or a workbook to queue.
 *
 * @param options the members of each message, which may name {@code {columns}}
 * @param where conditions such as {@code status=booked}
 * @param again queue it although the same messages were queued before
 */
public record ImportRequest(
    Path file,
    CsvTable.Layout layout,
    Map<String, String> options,
    List<String> where,
    boolean skipBadRows,
    boolean skipRepeats,
    boolean again,
    boolean dryRun) {}
