package org.textspool.api;

import org.textspool.testing.FakeGateway;
import org.textspool.testing.TestQueue;

/** What the tests that every host must pass need of one. Each test has a new queue. */
interface Host {
  ApiClient api();

  TestQueue queue();

  FakeGateway gateway();

  void sendAll() throws Exception;

  void set(String name, String value) throws Exception;
}
