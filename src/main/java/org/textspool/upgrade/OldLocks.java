package org.textspool.upgrade;

import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.QueueLayout;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;
import org.textspool.util.Processes;

/** The locks by which the processes of an earlier release show that they are at work. */
final class OldLocks implements Closeable {
  private final QueueLayout layout;
  private final @Nullable OldGroup group;
  private final List<FileChannel> held = new ArrayList<>();

  OldLocks(QueueLayout layout, @Nullable OldGroup group) {
    this.layout = layout;
    this.group = group;
  }

  void take() throws IOException {
    refuseLiveNodes();
    List<Path> files = new ArrayList<>();
    Stream.of("lock", "ledger.lock", "opt-outs.lock", "incoming/lock", "deliveries/lock")
        .forEach(name -> files.add(layout.state(name)));
    Disk.list(layout.state("hooks")).forEach(hook -> files.add(hook.resolve("lock")));
    for (Path file : files.stream().filter(Files::exists).toList()) {
      FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
      held.add(channel);
      if (channel.tryLock() == null) {
        throw inUseBy(JsonText.read(layout.state("holder")).orElse(JsonValue.EMPTY_JSON_OBJECT));
      }
    }
  }

  void refuseLiveNodes() throws IOException {
    for (JsonObject node : group == null ? List.<JsonObject>of() : group.recentNodes()) {
      if (!Processes.hasEnded(node.getString("host"), JsonText.number(node, "pid"))) {
        throw inUseBy(node);
      }
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(held.toArray(Closeable[]::new));
  }

  private static IOException inUseBy(JsonObject holder) {
    String who =
        holder.isEmpty()
            ? "a process"
            : "process " + holder.get("pid") + " on " + holder.getString("host", "?");
    return new IOException(
        "the queue must be upgraded, but "
            + who
            + " uses it with an earlier release: end every"
            + " such process, and try again");
  }
}
