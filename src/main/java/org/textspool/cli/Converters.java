package org.textspool.cli;

import java.net.InetSocketAddress;
import picocli.CommandLine.ITypeConverter;

/** Read the values of options. Each one's {@link IllegalArgumentException} says what is right. */
final class Converters {
  private Converters() {}

  static final class Count implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String typed) {
      return Integer.parseUnsignedInt(typed);
    }
  }

  /** A count in which 0 means all. */
  static final class Limit implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String typed) {
      int limit = Integer.parseUnsignedInt(typed);
      return limit <= 0 ? Integer.MAX_VALUE : limit;
    }
  }

  static final class Port implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String typed) {
      return new InetSocketAddress(Integer.parseInt(typed)).getPort();
    }
  }

  static final class Share implements ITypeConverter<Double> {
    @Override
    public Double convert(String typed) {
      double share = Double.parseDouble(typed);
      if (share >= 0 && share <= 1) {
        return share;
      }
      throw new IllegalArgumentException("give a share from 0 to 1");
    }
  }
}
