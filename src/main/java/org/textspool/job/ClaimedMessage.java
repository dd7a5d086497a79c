package org.textspool.job;

import org.textspool.policy.Validation;
import org.textspool.schedule.Lease;
import org.textspool.spool.ClaimedFile;

/** The batch item: a file that a worker has claimed and read, under the lease that allowed it. */
record ClaimedMessage(Lease lease, ClaimedFile file, Validation validation) {}
