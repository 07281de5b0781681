package io.fluxfit.read.spi;

import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import java.util.Collection;
import java.util.List;

/** Makes a model of a source's columns, as a {@link Formula} does, or several that share rows. */
public interface Binding {
  /** Every name that may be a column. */
  List<String> names();

  /** See {@link Formula#bind}. */
  Model bind(List<String> columns, List<String> parameters, Collection<String> reserved);

  /** See {@link Formula#bindWithoutHeader}. */
  Model bindWithoutHeader(List<String> parameters);

  static Binding of(Formula formula) {
    return new Binding() {
      @Override
      public List<String> names() {
        return formula.names();
      }

      @Override
      public Model bind(
          List<String> columns, List<String> parameters, Collection<String> reserved) {
        return formula.bind(columns, parameters, reserved);
      }

      @Override
      public Model bindWithoutHeader(List<String> parameters) {
        return formula.bindWithoutHeader(parameters);
      }
    };
  }
}
