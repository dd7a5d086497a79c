package org.textspool.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.textspool.message.FileName;

class DirectoryFeedTest {
  @Test
  void aLoneArrivalIsReadBeforeTheRestOfAFloodWhichKeepsItsOrder(@TempDir Path folder) {
    DirectoryFeed feed = new DirectoryFeed(folder, false);
    List<FileName> flood =
        IntStream.range(0, 5000).mapToObj(i -> FileName.typed(i + ".json")).toList();
    flood.forEach(feed::add);
    List<FileName> read = new ArrayList<>(feed.arrivals());

    FileName code = FileName.typed("code.json");
    feed.add(code);
    while (feed.hasArrivals()) {
      read.addAll(feed.arrivals());
    }

    assertThat(read.indexOf(code)).isBetween(1, 1100);
    read.remove(code);
    assertThat(read).isEqualTo(flood);
  }
}
