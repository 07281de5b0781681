package io.fluxfit.formula;

import io.fluxfit.formula.syntax.Expr;
import io.fluxfit.formula.syntax.Op;
import io.fluxfit.formula.syntax.UserFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates several expressions over columns, one operation at a time, sharing what they have in
 * common. It owns its buffers, so each thread needs its own, except for {@link #evaluateRow}.
 */
public final class Evaluator {
  private record Instruction(Op op, int a, int b, int out, @Nullable Call call) {}

  /** A user's function, and the registers of its arguments. */
  private record Call(UserFunction function, List<Integer> arguments) {
    double on(double[] values) {
      double[] given = new double[arguments.size()];
      for (int k = 0; k < given.length; k++) given[k] = values[arguments.get(k)];
      return function.body().applyAsDouble(given);
    }

    void on(double[][] columns, double[] out, int rows) {
      double[] given = new double[arguments.size()];
      for (int i = 0; i < rows; i++) {
        for (int k = 0; k < given.length; k++) given[k] = columns[arguments.get(k)][i];
        out[i] = function.body().applyAsDouble(given);
      }
    }
  }

  private final int variables;
  private final int parameters;

  /** Steps that read no column and so run once for all rows, and the other steps. */
  private final Instruction[] scalarSteps;

  private final Instruction[] columnSteps;

  /** Scalars that a column step or an output reads, and that are spread over a column for it. */
  private final int[] spread;

  private final int[] outputs;

  /** Each register as it is before any run: the formula's numbers, and otherwise zero. */
  private final double[] constants;

  private final double[] scalars;
  private final double[][] registers;
  private final int[] buffered;

  /** Negative until the first run, so that even a run over no rows makes the buffers. */
  private int capacity = -1;

  Evaluator(List<Expr> expressions, Map<String, Integer> slots, int variables, int parameters) {
    this.variables = variables;
    this.parameters = parameters;
    Compiler compiler = new Compiler(slots, variables, parameters);
    outputs = new int[expressions.size()];
    for (int k = 0; k < outputs.length; k++) outputs[k] = compiler.output(expressions.get(k));
    scalarSteps = compiler.scalarSteps.toArray(new Instruction[0]);
    columnSteps = compiler.columnSteps.toArray(new Instruction[0]);
    spread = new int[compiler.spread.size()];
    buffered = new int[spread.length + columnSteps.length];
    int count = 0;
    for (int register : compiler.spread) spread[count++] = register;
    System.arraycopy(spread, 0, buffered, 0, count);
    for (Instruction step : columnSteps) buffered[count++] = step.out;
    constants = new double[compiler.varies.size()];
    compiler.numbers.forEach((value, register) -> constants[register] = value);
    scalars = constants.clone();
    registers = new double[scalars.length][];
  }

  /**
   * Evaluates the first {@code rows} rows.
   *
   * @param columns one array for each variable; never written to
   */
  public void run(double[][] columns, int rows, double[] parameterValues) {
    if (rows > capacity) {
      capacity = Math.max(rows, 2 * capacity);
      for (int register : buffered) registers[register] = new double[capacity];
    }
    System.arraycopy(columns, 0, registers, 0, variables);
    System.arraycopy(parameterValues, 0, scalars, variables, parameters);
    apply(scalarSteps, scalars);
    if (rows == 1) {
      // Setting up a vectorised loop costs more than one row does.
      for (int register : spread) registers[register][0] = scalars[register];
      for (Instruction step : columnSteps) {
        if (step.call != null) step.call.on(registers, registers[step.out], 1);
        else registers[step.out][0] = step.op.apply(registers[step.a][0], registers[step.b][0]);
      }
      return;
    }
    for (int register : spread) Arrays.fill(registers[register], 0, rows, scalars[register]);
    for (Instruction step : columnSteps) {
      if (step.call != null) step.call.on(registers, registers[step.out], rows);
      else step.op.apply(registers[step.a], registers[step.b], registers[step.out], rows);
    }
  }

  /** The value of each expression for one row. It uses no buffer, so any thread may call it. */
  public double[] evaluateRow(double[] row, double[] parameterValues) {
    double[] values = constants.clone();
    System.arraycopy(row, 0, values, 0, variables);
    System.arraycopy(parameterValues, 0, values, variables, parameters);
    apply(scalarSteps, values);
    apply(columnSteps, values);
    double[] results = new double[outputs.length];
    for (int k = 0; k < results.length; k++) results[k] = values[outputs[k]];
    return results;
  }

  private static void apply(Instruction[] steps, double[] values) {
    for (Instruction step : steps) {
      values[step.out] =
          step.call != null ? step.call.on(values) : step.op.apply(values[step.a], values[step.b]);
    }
  }

  /** The values of one expression: read-only, and valid until the next {@link #run}. */
  public double[] output(int index) {
    return registers[outputs[index]];
  }

  /** The variable that this output merely repeats, or -1 if it takes computing. */
  public int variableOf(int index) {
    return outputs[index] < variables ? outputs[index] : -1;
  }

  /** Whether this output is zero whatever the row and the parameters. */
  public boolean isZero(int index) {
    int register = outputs[index];
    if (register < variables + parameters || scalars[register] != 0) return false;
    for (Instruction step : scalarSteps) if (step.out == register) return false;
    for (Instruction step : columnSteps) if (step.out == register) return false;
    return true;
  }

  /** How many expressions it computes. */
  public int outputs() {
    return outputs.length;
  }

  /** Gives each distinct value a register: variables, parameters, then numbers and results. */
  private static final class Compiler {
    final List<Instruction> scalarSteps = new ArrayList<>();
    final List<Instruction> columnSteps = new ArrayList<>();
    final Set<Integer> spread = new TreeSet<>();
    final List<Boolean> varies = new ArrayList<>();
    final Map<Double, Integer> numbers = new HashMap<>();
    private final Map<String, Integer> slots;
    private final Map<String, Integer> results = new HashMap<>();
    private final IdentityHashMap<Expr, Integer> compiled = new IdentityHashMap<>();

    Compiler(Map<String, Integer> slots, int variables, int parameters) {
      this.slots = slots;
      varies.addAll(Collections.nCopies(variables, true));
      varies.addAll(Collections.nCopies(parameters, false));
    }

    int output(Expr node) {
      return asColumn(register(node));
    }

    private int asColumn(int register) {
      if (!varies.get(register)) spread.add(register);
      return register;
    }

    private int register(Expr node) {
      if (node.op == Op.NAME) return Objects.requireNonNull(slots.get(node.name));
      if (node.op == Op.NUMBER)
        return numbers.computeIfAbsent(node.value, value -> allocate(false));
      Integer register = compiled.get(node);
      if (register == null) {
        List<Integer> operands = new ArrayList<>();
        for (Expr operand : node.operands) operands.add(register(operand));
        register =
            results.computeIfAbsent(
                node.op + " " + node.name + operands, key -> emit(node, operands));
        compiled.put(node, register);
      }
      return register;
    }

    private int emit(Expr node, List<Integer> operands) {
      boolean column = false;
      for (int operand : operands) column |= varies.get(operand);
      int out = allocate(column);
      if (column) for (int operand : operands) asColumn(operand);
      Call call = node.function == null ? null : new Call(node.function, operands);
      int last = operands.get(operands.size() - 1);
      (column ? columnSteps : scalarSteps)
          .add(new Instruction(node.op, operands.get(0), last, out, call));
      return out;
    }

    private int allocate(boolean column) {
      varies.add(column);
      return varies.size() - 1;
    }
  }
}
