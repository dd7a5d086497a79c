package org.textspool.app;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.textspool.message.Message;
import org.textspool.message.MessageIds;
import org.textspool.message.Receipt;
import org.textspool.message.SendResult;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Key;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.transport.Callbacks;
import org.textspool.transport.Submission;
import org.textspool.transport.Transport;
import org.textspool.transport.TwoWay;
import org.textspool.util.Disk;

/**
 * A transport that takes up new credentials as soon as a file that holds them changes. Of the
 * settings file it takes only those, since an edit to anything else may be half done.
 */
final class ReloadingTransport implements Transport {
  private final List<Path> files;
  private final Supplier<Settings> reread;
  private final Function<Settings, Transport> factory;
  private final Consumer<String> announce;
  private final Settings original;
  private volatile Generation current;
  private volatile List<Object> versions;

  /** A transport, and a count of its requests plus one while it is current. */
  private record Generation(Transport transport, AtomicInteger users) {
    void release() {
      if (users.decrementAndGet() == 0) {
        transport.close();
      }
    }
  }

  /**
   * @param own the gateway's settings, which {@code reread} gives as they are now
   */
  ReloadingTransport(
      Settings own,
      List<Path> files,
      Supplier<Settings> reread,
      Function<Settings, Transport> factory,
      Consumer<String> announce) {
    this.original = own;
    this.files = files;
    this.reread = reread;
    this.factory = factory;
    this.announce = announce;
    this.versions = versions();
    this.current = new Generation(factory.apply(own), new AtomicInteger(1));
  }

  @Override
  public SendResult send(Submission submission) {
    Generation used = acquire();
    try {
      return used.transport().send(submission);
    } finally {
      used.release();
    }
  }

  @Override
  public List<Receipt> lookUp(List<MessageIds> messages) throws IOException {
    Generation used = acquire();
    try {
      return used.transport().lookUp(messages);
    } finally {
      used.release();
    }
  }

  @Override
  public Optional<Callbacks> callbacks() {
    reloadIfChanged();
    return current.transport().callbacks();
  }

  @Override
  public TwoWay twoWay() {
    return current.transport().twoWay();
  }

  @Override
  public Optional<String> refusal(Message message) {
    return current.transport().refusal(message);
  }

  @Override
  public Optional<String> sender(Message message) {
    return current.transport().sender(message);
  }

  @Override
  public Optional<String> unreachable() {
    return current.transport().unreachable();
  }

  @Override
  public void warmUp() {
    current.transport().warmUp();
  }

  @Override
  public String preview(Submission submission) {
    return current.transport().preview(submission);
  }

  @Override
  public void close() {
    current.transport().close();
  }

  private Generation acquire() {
    reloadIfChanged();
    synchronized (this) {
      current.users().incrementAndGet();
      return current;
    }
  }

  private void reloadIfChanged() {
    if (!versions().equals(versions)) {
      reload();
    }
  }

  private synchronized void reload() {
    List<Object> latest = versions();
    if (latest.equals(versions)) {
      return;
    }
    try {
      Generation old = current;
      current =
          new Generation(factory.apply(withNewCredentials(reread.get())), new AtomicInteger(1));
      old.release();
    } catch (SettingsException e) {
      announce.accept(
          "a file with credentials has changed, but the old ones stay: " + e.getMessage());
    }
    versions = latest;
  }

  private Settings withNewCredentials(Settings now) {
    if (!now.text(GatewayKeys.URL).equals(original.text(GatewayKeys.URL))) {
      throw new SettingsException(
          now.nameOf(GatewayKeys.URL) + " has changed too, which takes SIGHUP or a new run");
    }
    Settings merged = original;
    for (Key key : GatewayKeys.unnamed()) {
      if (key.exposure() == Key.Exposure.SECRET && original.isSet(key)) {
        merged = merged.with(key, now.required(key));
      }
    }
    return merged;
  }

  private List<Object> versions() {
    List<Object> found = new ArrayList<>();
    for (Path file : files) {
      try {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        found.add(
            Arrays.asList(attributes.lastModifiedTime(), attributes.size(), attributes.fileKey()));
      } catch (IOException e) {
        found.add(Disk.cause(e));
      }
    }
    return found;
  }
}
