package org.textspool.testing;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.textspool.util.Disk;

/** The real file system, with a call before each operation that a test can make fail. */
public final class FaultyFileSystem extends FileSystemProvider {
  private static final FileSystem REAL = FileSystems.getDefault();

  private final Step step;
  private final FileSystem self = new Shell();

  /** Throws to make the operation fail. */
  public interface Step {
    void next() throws IOException;
  }

  private interface Wrapped {
    Path real();
  }

  public FaultyFileSystem(Step step) {
    this.step = step;
  }

  public Path wrap(Path real) {
    InvocationHandler handler =
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "real" -> real;
              case "getFileSystem" -> self;
              default -> {
                Object[] plain =
                    arguments == null
                        ? null
                        : Arrays.stream(arguments)
                            .map(each -> each instanceof Wrapped path ? path.real() : each)
                            .toArray();
                Object result = method.invoke(real, plain);
                yield result instanceof Path path ? wrap(path) : result;
              }
            };
    return (Path)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Path.class, Wrapped.class}, handler);
  }

  private Path after(Path path) throws IOException {
    step.next();
    return ((Wrapped) path).real();
  }

  private static Path real(Path path) {
    return ((Wrapped) path).real();
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return Files.newByteChannel(after(path), options, attributes);
  }

  @Override
  public FileChannel newFileChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return FileChannel.open(after(path), options, attributes);
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path folder, DirectoryStream.Filter<? super Path> filter) throws IOException {
    List<Path> entries = Disk.list(after(folder)).stream().map(this::wrap).toList();
    return new DirectoryStream<>() {
      @Override
      public Iterator<Path> iterator() {
        return entries.iterator();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
    Files.createDirectory(after(folder), attributes);
  }

  @Override
  public void createLink(Path link, Path existing) throws IOException {
    Files.createLink(after(link), real(existing));
  }

  @Override
  public void delete(Path path) throws IOException {
    Files.delete(after(path));
  }

  @Override
  public void copy(Path from, Path to, CopyOption... options) throws IOException {
    Files.copy(after(from), real(to), options);
  }

  @Override
  public void move(Path from, Path to, CopyOption... options) throws IOException {
    Files.move(after(from), real(to), options);
  }

  @Override
  public boolean isSameFile(Path one, Path other) throws IOException {
    return Files.isSameFile(after(one), real(other));
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    REAL.provider().checkAccess(real(path), modes);
  }

  @Override
  public <A extends BasicFileAttributes> A readAttributes(
      Path path, Class<A> type, LinkOption... options) throws IOException {
    return Files.readAttributes(after(path), type, options);
  }

  @Override
  public <V extends FileAttributeView> V getFileAttributeView(
      Path path, Class<V> type, LinkOption... options) {
    return Files.getFileAttributeView(real(path), type, options);
  }

  @Override
  public Map<String, Object> readAttributes(Path path, String names, LinkOption... options)
      throws IOException {
    return Files.readAttributes(real(path), names, options);
  }

  @Override
  public void setAttribute(Path path, String name, Object value, LinkOption... options) {
    throw unused();
  }

  @Override
  public boolean isHidden(Path path) {
    throw unused();
  }

  @Override
  public FileStore getFileStore(Path path) {
    throw unused();
  }

  @Override
  public String getScheme() {
    throw unused();
  }

  @Override
  public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
    throw unused();
  }

  @Override
  public FileSystem getFileSystem(URI uri) {
    throw unused();
  }

  @Override
  public Path getPath(URI uri) {
    throw unused();
  }

  private static RuntimeException unused() {
    return new UnsupportedOperationException();
  }

  /** Only leads from a path to its provider. */
  private final class Shell extends FileSystem {
    @Override
    public FileSystemProvider provider() {
      return FaultyFileSystem.this;
    }

    @Override
    public void close() {}

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public boolean isReadOnly() {
      return false;
    }

    @Override
    public String getSeparator() {
      return "/";
    }

    @Override
    public Iterable<Path> getRootDirectories() {
      throw unused();
    }

    @Override
    public Iterable<FileStore> getFileStores() {
      throw unused();
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
      throw unused();
    }

    @Override
    public Path getPath(String first, String... more) {
      throw unused();
    }

    @Override
    public PathMatcher getPathMatcher(String pattern) {
      throw unused();
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
      throw unused();
    }

    @Override
    public WatchService newWatchService() {
      throw unused();
    }
  }
}
