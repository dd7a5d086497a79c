package org.textspool.testing;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.textspool.cli.InProcess;
import org.textspool.util.JsonText;

/**
 * The real command line. Commands that send, and all that are started or need a JVM of their own,
 * are child processes; closing it ends those that still run.
 */
public final class Cli implements AutoCloseable {
  public static final Path HOME = Path.of("target/cli").toAbsolutePath();

  private static final List<String> LAUNCHER =
      List.of("sh", HOME.resolve("bin/textspool").toString());

  private final Map<String, String> environment =
      new HashMap<>(Map.of("XDG_CACHE_HOME", HOME.resolveSibling("cache").toString()));
  private final List<Child> children = new ArrayList<>();
  private List<String> launcher = LAUNCHER;

  /** A finished command. */
  public record Result(int exit, String out, String err) {
    public JsonObject json() {
      assertThat(out.lines()).as(toString()).hasSize(1);
      return JsonText.parse(out).orElseThrow();
    }

    public int count(String member) {
      return json().getInt(member);
    }

    public Result expect(int code) {
      assertThat(exit).as(toString()).isEqualTo(code);
      assertThat(err).doesNotContain("\tat ", "Exception");
      return this;
    }
  }

  /** A running command. */
  public record Child(Process process, Path out, Path err) {
    public Result finish() throws IOException, InterruptedException {
      return finish(Duration.ofMinutes(2));
    }

    public Result finish(Duration patience) throws IOException, InterruptedException {
      assertThat(process.waitFor(patience.toSeconds(), TimeUnit.SECONDS))
          .as("ended in time: " + Files.readString(err))
          .isTrue();
      return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    public void kill() throws InterruptedException {
      process.destroyForcibly().waitFor();
    }

    public void signal(String name) throws IOException, InterruptedException {
      Programs.run("sh", "-c", "kill -" + name + " " + process.pid());
    }
  }

  public Cli set(String variable, String value) {
    environment.put(variable, value);
    return this;
  }

  public Cli launchWith(String... command) {
    launcher = List.of(command);
    return this;
  }

  /** An argument that is a list counts as its elements. */
  public Child start(Object... arguments) throws IOException {
    return startWith(Map.of(), arguments);
  }

  /**
   * Kills a command between two file operations, at a moment that lasts for some dozens of them.
   */
  public Child killWhen(Callable<Boolean> moment, Object... arguments) throws Exception {
    return Stepper.killWhen(moment, option -> startWith(Map.of("JAVA_OPTS", option), arguments));
  }

  private Child startWith(Map<String, String> variables, Object... arguments) throws IOException {
    List<String> command = new ArrayList<>(launcher);
    command.addAll(List.of(words(arguments)));
    Path out = Files.createTempFile("textspool", ".out");
    Path err = Files.createTempFile("textspool", ".err");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(
            name ->
                name.startsWith("TEXTSPOOL_")
                    || name.startsWith("LC_")
                    || name.endsWith("_OPTIONS"));
    builder.environment().putAll(environment);
    builder.environment().putAll(variables);
    Child child = new Child(builder.start(), out, err);
    children.add(child);
    return child;
  }

  public Result run(Object... arguments) throws IOException, InterruptedException {
    return feed(new byte[0], arguments);
  }

  public Result feed(byte[] input, Object... arguments) throws IOException, InterruptedException {
    String[] words = words(arguments);
    if (!needsItsOwnJvm() && InProcess.canRun(words)) {
      return InProcess.run(words, environment, input);
    }
    Child child = start(arguments);
    try (OutputStream in = child.process().getOutputStream()) {
      in.write(input);
    }
    return child.finish();
  }

  private boolean needsItsOwnJvm() {
    return !launcher.equals(LAUNCHER)
        || environment.keySet().stream()
            .anyMatch(name -> name.matches("JAVA_.*|.*_OPTIONS|LANG|LC_.*|TZ"));
  }

  private static String[] words(Object... arguments) {
    return Arrays.stream(arguments)
        .flatMap(argument -> argument instanceof List<?> list ? list.stream() : Stream.of(argument))
        .map(Object::toString)
        .toArray(String[]::new);
  }

  @Override
  public void close() throws IOException, InterruptedException {
    for (Child child : children) {
      child.kill();
      Files.delete(child.out());
      Files.delete(child.err());
    }
  }
}
