package org.textspool.job;

/** What the settings decide about each execution. */
public record RunSettings(int workers, Mode mode, RetryPolicy retries, boolean outlastsRefusal) {}
