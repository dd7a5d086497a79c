package org.textspool.delivery;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.textspool.spool.Stores;
import org.textspool.util.Time;

/** The backlog and the routes behind one lock, with the line of workers who wait for a change. */
final class Board {
  final Backlog backlog;
  final Selector selector;
  final Gateways routes;
  final Time time;
  final ReentrantLock lock = new ReentrantLock();

  /** Only the first in line looks at the board, so a change wakes one thread and not a thousand. */
  final Deque<Condition> waiting = new ArrayDeque<>();

  /** Nothing is handed out until the look-ahead is full, or the first messages would be random. */
  volatile boolean primed;

  Board(boolean ordered, Validator screening, Stores stores, Time time) {
    this.backlog = new Backlog(ordered);
    this.selector = new Selector(backlog, screening, stores, time);
    this.routes = screening.routes();
    this.time = time;
  }

  <T> T read(Supplier<T> question) {
    lock.lock();
    try {
      return question.get();
    } finally {
      lock.unlock();
    }
  }

  void change(Runnable change) {
    lock.lock();
    try {
      change.run();
    } finally {
      wakeFirst();
      lock.unlock();
    }
  }

  void wakeFirst() {
    Condition first = waiting.peekFirst();
    if (first != null) {
      first.signal();
    }
  }
}
