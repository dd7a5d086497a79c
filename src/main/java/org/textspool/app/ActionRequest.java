package org.textspool.app;

import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A person's wish to retry, hold or drop messages.
 *
 * @param all whether an empty selection means every message
 * @param confirmed is asked, with their number, before several messages are dropped
 * @param gateway for a retry, the one to send through
 * @param user who the history says did it
 */
public record ActionRequest(
    Action action,
    Selection selection,
    boolean all,
    IntPredicate confirmed,
    @Nullable String gateway,
    String user) {}
