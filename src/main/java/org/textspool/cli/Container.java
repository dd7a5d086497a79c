package org.textspool.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jberet.creation.BatchCDIExtension;
import org.jboss.weld.bootstrap.api.helpers.RegistrySingletonProvider;
import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;
import org.textspool.job.DeletingWriter;
import org.textspool.job.PacedCheckpoints;
import org.textspool.job.QueueReader;
import org.textspool.job.RunListener;
import org.textspool.job.Runs;
import org.textspool.job.SendProcessor;
import org.textspool.job.ShardMapper;
import org.textspool.util.Threads;

/** Weld SE with the job's artifacts. They are listed, since scanning every jar takes a second. */
final class Container {
  private static final CompletableFuture<WeldContainer> WELD = new CompletableFuture<>();
  private static final AtomicBoolean BEGUN = new AtomicBoolean();

  private Container() {}

  /** Starts it in the background, so that the caller can open the queue meanwhile. */
  static void warmUp() {
    if (BEGUN.compareAndSet(false, true)) {
      WELD.completeAsync(Container::boot, Container::inBackground);
    }
  }

  static Runs runs() {
    warmUp();
    return WELD.join().select(Runs.class).get();
  }

  static void inBackground(Runnable task) {
    Threads.named("start").newThread(task).start();
  }

  private static WeldContainer boot() {
    // There is no beans.xml to check, and loading its schemas would take a tenth of the start.
    System.setProperty("org.jboss.weld.xml.disableValidating", "true");
    return new Weld(RegistrySingletonProvider.STATIC_INSTANCE)
        .disableDiscovery()
        .skipShutdownHook()
        .property("org.jboss.weld.bootstrap.concurrentDeployment", false)
        .property("org.jboss.weld.bootstrap.preloaderThreadPoolSize", 0)
        .addExtension(new BatchCDIExtension())
        .addBeanClasses(
            Runs.class,
            RunListener.class,
            ShardMapper.class,
            QueueReader.class,
            SendProcessor.class,
            DeletingWriter.class,
            PacedCheckpoints.class)
        .initialize();
  }
}
