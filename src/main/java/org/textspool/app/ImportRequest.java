package org.textspool.app;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file to queue.
 *
 * @param toColumn null to go by the usual names
 * @param options the members of each message, which may name {@code {columns}}
 * @param again queue it although the same messages were queued before
 */
public record ImportRequest(
    Path file,
    @Nullable String toColumn,
    Map<String, String> options,
    boolean skipBadRows,
    boolean again) {}
