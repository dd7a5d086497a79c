package org.textspool.app;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.format.TypedTime;

/**
 * A CSV file to queue.
 *
 * @param toColumn null to go by the usual names
 * @param options the members of each message, which may name {@code {columns}}
 * @param dateOrder null to refuse a date whose day and month could be swapped
 * @param where conditions such as {@code status=booked}
 * @param again queue it although the same messages were queued before
 */
public record ImportRequest(
    Path file,
    @Nullable String toColumn,
    Map<String, String> options,
    TypedTime.@Nullable DateOrder dateOrder,
    List<String> where,
    boolean skipBadRows,
    boolean skipRepeats,
    boolean again,
    boolean dryRun) {}
