package org.textspool.schedule;

import java.util.List;
import java.util.Set;
import org.textspool.message.FileName;

/**
 * What one round of the scanner has found.
 *
 * @param gone entries whose files are not there
 * @param retried files that a person has made due, whose entries are out of date though they are
 *     not
 */
record Findings(List<QueueEntry> found, List<QueueEntry> gone, Set<FileName> retried) {}
