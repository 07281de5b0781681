package io.fluxfit.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.cli.options.FitOptions;
import io.fluxfit.cli.options.OptionParser;
import io.fluxfit.cli.options.ProcessOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.store.DiskStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Reads a YAML file of fits. Each key becomes a flag of {@link FitCommand}, which then checks it.
 */
final class FitsFile {
  /** A fit, and the file and line where it begins. */
  record LocatedFit(FitOptions options, String place) {}

  private static final int MOST_BYTES = 1 << 20;

  private final Path file;
  private final CommandSpec processWide = CommandSpec.forAnnotatedObject(new ProcessOptions());
  private final Set<String> names = new HashSet<>();
  private boolean readsStandardInput;

  FitsFile(Path file) {
    this.file = file;
  }

  List<LocatedFit> read() throws IOException {
    Node root = compose();
    Map<String, NodeTuple> common = keys(root);
    NodeTuple fits = common.remove("fits");
    if (fits == null) throw mistake(root, "expected 'fits:' with a list of fits under it");
    if (!(fits.getValueNode() instanceof SequenceNode list) || list.getValue().isEmpty())
      throw mistake(
          fits.getKeyNode(), "'fits' is a list, in which each fit begins with '- name: ...'");
    List<LocatedFit> entries = new ArrayList<>();
    for (Node fit : list.getValue()) {
      Map<String, NodeTuple> keys = new LinkedHashMap<>(common);
      keys(fit)
          .forEach(
              (key, entry) -> {
                if (processWide.findOption("--" + key) != null)
                  throw mistake(
                      entry.getKeyNode(), "'" + key + "' holds for all fits; put it above 'fits'");
                keys.put(key, entry);
              });
      entries.add(new LocatedFit(options(fit, keys), place(fit)));
    }
    return entries;
  }

  private Node compose() throws IOException {
    if (Files.isDirectory(file) || Files.size(file) > MOST_BYTES)
      throw new IllegalArgumentException(file + " is not a YAML file of at most 1 MB");
    String text = new String(Files.readAllBytes(file), UTF_8);
    try {
      LoadSettings settings = LoadSettings.builder().build();
      return new Composer(settings, new ParserImpl(settings, new StreamReader(settings, text)))
          .getSingleNode()
          .orElseThrow(() -> new IllegalArgumentException(file + " is empty"));
    } catch (MarkedYamlEngineException wrong) {
      int line = wrong.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1);
      throw new IllegalArgumentException(file + " line " + line + ": " + wrong.getProblem(), wrong);
    } catch (YamlEngineException wrong) {
      throw new IllegalArgumentException(file + ": " + wrong.getMessage(), wrong);
    } catch (StackOverflowError deep) {
      throw new IllegalArgumentException(file + " is nested too deeply", deep);
    }
  }

  private Map<String, NodeTuple> keys(Node node) {
    if (!(node instanceof MappingNode mapping))
      throw mistake(node, "expected lines of 'key: value'");
    Map<String, NodeTuple> keys = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      String key = text(entry.getKeyNode()).replace('_', '-');
      if (keys.put(key, entry) != null)
        throw mistake(entry.getKeyNode(), "'" + key + "' is given twice");
    }
    return keys;
  }

  private FitOptions options(Node fit, Map<String, NodeTuple> keys) {
    FitCommand command = new FitCommand();
    CommandLine parser = OptionParser.of(command);
    NodeTuple formula = keys.remove("formula");
    NodeTuple source = keys.remove("source");
    List<String> args = new ArrayList<>();
    keys.forEach((key, entry) -> args.addAll(flags(parser, key, entry)));
    if (formula == null) throw mistake(fit, "this fit has no 'formula'");
    if (source == null) throw mistake(fit, "this fit has no 'source'");
    args.addAll(List.of("--", formula(formula.getValueNode())));
    Node named = source.getValueNode();
    List<Node> sources = named instanceof SequenceNode list ? list.getValue() : List.of(named);
    if (sources.isEmpty()) throw mistake(named, "a value is missing");
    for (Node one : sources) args.add(source(one));
    try {
      parser.parseArgs(args.toArray(new String[0]));
    } catch (ParameterException wrong) {
      NodeTuple entry =
          wrong.getArgSpec() instanceof OptionSpec option
              ? keys.get(option.longestName().substring(2))
              : null;
      throw mistake(
          entry == null ? fit : entry.getKeyNode(),
          command.options().wording().apply(OptionParser.explain(wrong)));
    }
    String name = command.options().name();
    if (!names.add(name))
      throw mistake(fit, "another fit is named '" + name + "'; give each its own 'name'");
    return command.options();
  }

  private List<String> flags(CommandLine parser, String key, NodeTuple entry) {
    OptionSpec option = parser.getCommandSpec().optionsMap().get("--" + key);
    if (option == null || option.usageHelp()) {
      throw mistake(
          entry.getKeyNode(),
          "there is no key '" + key + "'" + OptionParser.nearest(parser, key).replace("--", ""));
    }
    List<String> values = new ArrayList<>();
    Node value = entry.getValueNode();
    if (value instanceof SequenceNode list) {
      for (Node item : list.getValue()) values.add(value(option, item));
    } else if (value instanceof MappingNode mapping) {
      for (NodeTuple pair : mapping.getValue())
        values.add(text(pair.getKeyNode()) + "=" + text(pair.getValueNode()));
    } else {
      values.add(value(option, value));
    }
    if (!option.isMultiValue()) values = List.of(String.join(",", values));
    return values.stream().map(text -> "--" + key + "=" + text).toList();
  }

  private String value(OptionSpec option, Node node) {
    if (option.longestName().equals("--state")) checkState(node);
    return option.type() == Path.class ? beside(text(node)) : text(node);
  }

  /** Release 0.1.0 kept a store under the working directory, and it must not be left behind. */
  private void checkState(Node node) {
    Path typed = Path.of(text(node));
    Path meant = file.resolveSibling(typed);
    if (DiskStore.isIn(typed) && !DiskStore.isIn(meant))
      throw mistake(
          node,
          "the state belongs in %s, but there is one in %s; move it there, or give a full path"
              .formatted(meant, typed.toAbsolutePath()));
  }

  private String formula(Node node) {
    String text = text(node);
    try {
      return Formula.parse(text).text();
    } catch (IllegalArgumentException wrong) {
      throw mistake(node, String.valueOf(wrong.getMessage()));
    }
  }

  private String source(Node node) {
    String source = text(node);
    if (!source.equals(FitOptions.STANDARD_INPUT))
      return FitOptions.isFile(source) ? beside(source) : source;
    if (readsStandardInput) throw mistake(node, "only one fit can read standard input");
    readsStandardInput = true;
    return source;
  }

  private String beside(String path) {
    return file.resolveSibling(path).toString();
  }

  private String text(Node node) {
    if (!(node instanceof ScalarNode scalar)) throw mistake(node, "expected a single value");
    if (scalar.getValue().isEmpty()) throw mistake(node, "a value is missing");
    return scalar.getValue();
  }

  private String place(Node node) {
    return file + " line " + node.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
  }

  private IllegalArgumentException mistake(Node node, String problem) {
    return new IllegalArgumentException(place(node) + ": " + problem);
  }
}
