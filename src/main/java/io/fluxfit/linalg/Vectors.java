package io.fluxfit.linalg;

/** Loops over arrays. Each sum runs as several side by side, since the JIT may not reorder one. */
public final class Vectors {
  private Vectors() {}

  /** Of zeros. The JIT leaves {@code new double[rows][columns]} to a slow call into the JVM. */
  public static double[][] matrix(int rows, int columns) {
    double[][] matrix = new double[rows][];
    for (int j = 0; j < rows; j++) matrix[j] = new double[columns];
    return matrix;
  }

  public static void subtract(double[] target, double times, double[] source, int from, int to) {
    for (int i = from; i < to; i++) target[i] -= times * source[i];
  }

  public static double dot(double[] a, double[] b, int count) {
    double s0 = 0;
    double s1 = 0;
    double s2 = 0;
    double s3 = 0;
    int i = 0;
    for (; i < count - 3; i += 4) {
      s0 += a[i] * b[i];
      s1 += a[i + 1] * b[i + 1];
      s2 += a[i + 2] * b[i + 2];
      s3 += a[i + 3] * b[i + 3];
    }
    for (; i < count; i++) s0 += a[i] * b[i];
    return (s0 + s1) + (s2 + s3);
  }

  public static double squares(double[] a, int count) {
    double s0 = 0;
    double s1 = 0;
    int i = 0;
    for (; i < count - 7; i += 8) {
      s0 += (a[i] * a[i] + a[i + 1] * a[i + 1]) + (a[i + 2] * a[i + 2] + a[i + 3] * a[i + 3]);
      s1 +=
          (a[i + 4] * a[i + 4] + a[i + 5] * a[i + 5]) + (a[i + 6] * a[i + 6] + a[i + 7] * a[i + 7]);
    }
    for (; i < count; i++) s0 += a[i] * a[i];
    return s0 + s1;
  }

  /** A square matrix times a vector. */
  public static double[] times(double[][] matrix, double[] vector) {
    double[] product = new double[matrix.length];
    for (int j = 0; j < product.length; j++) product[j] = dot(matrix[j], vector, product.length);
    return product;
  }

  public static double sum(double[] a, int count) {
    double s0 = 0;
    double s1 = 0;
    int i = 0;
    for (; i < count - 7; i += 8) {
      s0 += (a[i] + a[i + 1]) + (a[i + 2] + a[i + 3]);
      s1 += (a[i + 4] + a[i + 5]) + (a[i + 6] + a[i + 7]);
    }
    for (; i < count; i++) s0 += a[i];
    return s0 + s1;
  }
}
