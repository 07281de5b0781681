package io.fluxfit.write;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Nanoseconds to put a double's digits into a buffer, beside Jackson's fast writer. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Numbers.COUNT)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class Numbers {
  static final int COUNT = 10_000;

  private final double[] values = new SplittableRandom(1).doubles(COUNT, -100, 100).toArray();
  private final byte[] buffer = new byte[COUNT * ShortestDecimal.ROOM];

  @Benchmark
  public int written() {
    int end = 0;
    for (double value : values) end = ShortestDecimal.write(value, buffer, end);
    return end;
  }

  @Benchmark
  public int writtenByJackson() {
    int end = 0;
    for (double value : values) {
      String text = NumberOutput.toString(value, true);
      for (int i = 0; i < text.length(); i++) buffer[end++] = (byte) text.charAt(i);
    }
    return end;
  }
}
