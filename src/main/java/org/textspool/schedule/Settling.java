package org.textspool.schedule;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.spool.FileVersion;

/** The files that a producer may still be writing. Only the scanner's thread changes it. */
final class Settling {
private static final Duration USUAL = Duration.ofSeconds(1);

/** How long beyond {@code settle} a run waits for files that keep changing. */
private static final Duration PATIENCE = Duration.ofSeconds(10);

private final Duration settle;
private final Map<FileName, Sighting> sightings = new ConcurrentHashMap<>();

/**
 * @param changed when this version was written
 * @param busy it was seen to change, unlike one that has only just arrived
 */
private record Sighting(FileVersion version, Instant changed, Instant nextLook, boolean busy) {}

/** Null if the user has not said. */
Settling(@Nullable Duration settle) { this.settle = requireNonNullElse(settle, USUAL); }

boolean isSettled(FileName name, FileVersion version, byte[] content, Instant now) {
Sighting earlier = sightings.get(name);
boolean same = earlier != null && earlier.version().equals(version);
// A time in the future says nothing, so such a file is timed from when it was first seen.
Instant changed = earlier != null && same ? earlier.changed() : version.modified().isAfter(now) ? now : version.modified();
Instant settled = changed.plus(settle);
if (name.isEnqueued() || !settled.isAfter(now)) { sightings.remove(name); return true; }
sightings.put(name, new Sighting(version, changed, settled, earlier != null && (!same || earlier.busy())));
return false; }

void forget(FileName name) { sightings.remove(name); }

List<FileName> due(Instant now) { return names(sighting -> !sighting.nextLook().isAfter(now)); }

List<FileName> stillBeingWritten() { return names(Sighting::busy); }

/** How long a run that has nothing else to do should wait for these. */
Duration patience() { return sightings.isEmpty() ? Duration.ZERO : settle.plus(PATIENCE); }

int size() { return sightings.size(); }

private List<FileName> names(Predicate<Sighting> test) { return sightings.entrySet().stream().filter(each -> test.test(each.getValue())).map(Map.Entry::getKey).toList(); } }
