package org.textspool.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.textspool.testing.Programs;

/** A real Kannel on loopback, with its fake SMS centre. */
public final class Kannel implements AutoCloseable {
  private static final Pattern ARRIVAL =
      Pattern.compile("(?m)Got message \\d+: <\\S+ (\\S+) (text|ucs-2|udh \\S+ data|data) (.*)>$");

  private final Deque<Process> processes = new ArrayDeque<>();
  private final Path folder;
  private final int centrePort = Programs.freePort();
  private final int adminPort = Programs.freePort();
  private final int sendPort = Programs.freePort();

  /**
   * One SMS as the network would get it. The payload is percent-encoded unless the kind is text.
   */
  public record Part(String to, String kind, String payload) {}

  public Kannel(Path folder) throws IOException {
    this.folder = folder;
  }

  public void start() throws IOException {
    int boxPort = Programs.freePort();
    Path config =
        Files.writeString(
            folder.resolve("kannel.conf"),
            String.join(
                "\n\n",
                group(
                    "core",
                    "admin-port=" + adminPort,
                    "admin-interface=127.0.0.1",
                    "admin-password=x",
                    "smsbox-port=" + boxPort,
                    "smsbox-interface=127.0.0.1",
                    "dlr-storage=internal"),
                group(
                    "smsc",
                    "smsc=fake",
                    "smsc-id=centre",
                    "port=" + centrePort,
                    "our-host=127.0.0.1",
                    "connect-allow-ip=127.0.0.1"),
                group(
                    "smsbox",
                    "bearerbox-host=127.0.0.1",
                    "sendsms-port=" + sendPort,
                    "sendsms-interface=127.0.0.1"),
                group(
                    "sendsms-user",
                    "username=spool",
                    "password=s3cret",
                    "max-messages=5",
                    "concatenation=true\n")));
    launch("bearerbox", Programs.require("bearerbox").toString(), config.toString());
    Programs.awaitPort(boxPort);
    launch("smsbox", Programs.require("smsbox").toString(), config.toString());
    Programs.awaitPort(sendPort);
  }

  public void connectCentre() throws IOException {
    launch(
        "centre",
        Programs.require("/usr/lib/kannel/test/fakesmsc").toString(),
        "-H",
        "127.0.0.1",
        "-r",
        String.valueOf(centrePort),
        "-m",
        "0",
        "1 2 text unused");
    await()
        .until(
            () ->
                Files.readString(folder.resolve("bearerbox.log"), ISO_8859_1)
                    .contains("Fakesmsc client connected"));
  }

  /** As an operator takes a link out of service. */
  void stopCentre() throws IOException {
    admin("stop-smsc?password=x&smsc=centre");
    await().until(() -> admin("status.txt?password=x").contains("(dead"));
  }

  private String admin(String command) throws IOException {
    try (InputStream reply =
        URI.create("http://127.0.0.1:" + adminPort + "/" + command).toURL().openStream()) {
      return new String(reply.readAllBytes(), UTF_8);
    }
  }

  public String url() {
    return "http://127.0.0.1:" + sendPort;
  }

  public List<Part> awaitParts(int count) {
    return await()
        .until(
            () ->
                ARRIVAL
                    .matcher(new String(Files.readAllBytes(folder.resolve("centre.log")), UTF_8))
                    .results()
                    .map(found -> new Part(found.group(1), found.group(2), found.group(3)))
                    .toList(),
            parts -> parts.size() >= count);
  }

  @Override
  public void close() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
  }

  private static String group(String name, String... lines) {
    return "group=" + name + "\n" + String.join("\n", lines);
  }

  private void launch(String name, String... command) throws IOException {
    processes.push(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(name + ".log").toFile())
            .start());
  }
}
