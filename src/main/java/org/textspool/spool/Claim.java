package org.textspool.spool;

import java.nio.file.Path;
import org.textspool.message.FileName;

/**
 * A message file that was renamed out of its producer's reach.
 *
 * @param name what it was called in the queue
 */
public record Claim(String id, FileName name, Path path) {}
