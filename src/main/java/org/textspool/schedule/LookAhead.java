package org.textspool.schedule;

import java.util.List;
import org.textspool.message.Priority;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;

/** Keeps the number of due messages in memory bounded, without letting them shut out others. */
final class LookAhead {
  /** How far the bound gives way to find work for an idle gateway, or past failing recipients. */
  private static final int STRETCH = 20;

  private final ActiveQueue active;
  private final Gateways gateways;
  private final ScheduleSettings settings;

  LookAhead(ActiveQueue active, Gateways gateways, ScheduleSettings settings) {
    this.active = active;
    this.gateways = gateways;
    this.settings = settings;
  }

  /** While none of the messages here can go and others might, the whole folder is searched. */
  int room() {
    int room = bound() - size();
    return room <= 0
            && gateways.all().stream().anyMatch(Gateway::isOpen)
            && !active.anyInPlay(LookAhead::canGo)
        ? settings.lookAhead()
        : room;
  }

  /** Past the bound, a later pass through the folder finds what is left out. */
  List<QueueEntry> admissible(List<QueueEntry> found) {
    int room = bound() - size();
    if (room > 0 || found.isEmpty()) {
      return found;
    }
    boolean searching = room() > 0;
    return found.stream()
        .filter(
            entry ->
                active.find(entry.name()) != null
                    || (searching
                        ? canGo(entry)
                        : entry.priority() == Priority.HIGH || room > -settings.lookAhead()))
        .toList();
  }

  private int bound() {
    if (settings.ordered()) {
      return Integer.MAX_VALUE;
    }
    long busy =
        active.readyQueues().stream()
            .filter(queue -> queue.size() > 0 && !queue.key().route().isEmpty())
            .map(queue -> queue.key().route().get(0))
            .distinct()
            .count();
    return settings.lookAhead() * (busy > 0 && busy < gateways.all().size() ? STRETCH : 1);
  }

  private int size() {
    return active.readyQueues().stream()
        .mapToInt(queue -> queue.key().suspended() ? queue.size() / STRETCH : queue.size())
        .sum();
  }

  private static boolean canGo(QueueEntry entry) {
    return entry.route().isEmpty()
        || entry.route().stream().anyMatch(gateway -> gateway.isOpenTo(entry.traits()));
  }
}
