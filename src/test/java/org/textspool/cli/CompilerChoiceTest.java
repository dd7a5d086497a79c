package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.Scene;

@Tag("slow")
class CompilerChoiceTest extends Scene {
  private static final String QUICK_ONLY = "-XX:TieredStopAtLevel=1";

  @Test
  void onlyARunWithALargeQueueGetsTheOptimisingCompiler() throws Exception {
    cli.launchWith("sh", Cli.HOME.resolve("bin/textspool").toString());
    cli.set("JAVA_OPTS", "-XX:+PrintCommandLineFlags");
    assertThat(flagsOf("run", "--queue", queue)).contains(QUICK_ONLY);

    for (int i = 0; i < 50_000; i++) {
      Files.createFile(queue.root().resolve("m" + i));
    }

    assertThat(flagsOf("run", "--queue", queue)).doesNotContain(QUICK_ONLY);
    assertThat(flagsOf("run", "--queue=" + queue)).doesNotContain(QUICK_ONLY);
    assertThat(flagsOf("status", "--queue", queue)).contains(QUICK_ONLY);
    assertThat(flagsOf("run")).contains(QUICK_ONLY);
    cli.set("TEXTSPOOL_QUEUE", queue.toString());
    assertThat(flagsOf("run")).doesNotContain(QUICK_ONLY);
  }

  private String flagsOf(Object... arguments) throws Exception {
    return cli.run(List.of(arguments), "--help").expect(0).out().lines().findFirst().orElseThrow();
  }
}
