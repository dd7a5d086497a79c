package org.textspool.transport;

import java.util.Optional;
import org.textspool.message.SendResult;

/**
 * One gateway's requests and replies. A public class in {@code builtin} with a constructor that
 * takes an {@link Account} is built in under its name in lower case, with no other change.
 */
public interface Dialect {
  Request request(Outgoing message);

  /** Reasons may quote the reply freely: the caller removes secrets and shortens them. */
  SendResult resultOf(HttpReply reply, Outgoing message);

  /** Why the gateway would refuse or damage the message, with the cure. */
  default Optional<String> refusal(Outgoing message) {
    return Optional.empty();
  }

  /** The limit when {@code max-segments} is not set. */
  default int usualMaxSegments() {
    return 10;
  }

  /** What must be changed at the gateway before {@code max-segments} is raised. */
  default String beforeRaisingMaxSegments() {
    return "";
  }

  /** Built-in gateways that call back implement that side themselves. */
  default CallbackDialect callbacks() {
    return this instanceof CallbackDialect own ? own : CallbackDialect.NONE;
  }

  static Optional<String> overLength(String gateway, int length, int most, String unit) {
    return length <= most
        ? Optional.empty()
        : Optional.of(
            "the text has %d %s, and %s takes %d: shorten it"
                .formatted(length, unit, gateway, most));
  }

  static Optional<Dialect> builtIn(String name, Account account) {
    if (!name.matches("[a-z]+")) {
      return Optional.empty();
    }
    String type = Character.toUpperCase(name.charAt(0)) + name.substring(1);
    try {
      return Optional.of(
          Class.forName(Dialect.class.getPackageName() + ".builtin." + type)
              .asSubclass(Dialect.class)
              .getConstructor(Account.class)
              .newInstance(account));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof RuntimeException wrong ? wrong : new IllegalStateException(e);
    }
  }
}
