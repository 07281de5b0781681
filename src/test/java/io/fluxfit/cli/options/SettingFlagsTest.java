package io.fluxfit.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import io.fluxfit.cli.commands.FitCommand;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.formula.Formula;
import io.fluxfit.testing.Fluxfit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A {@link Setting} is declared once, and the command line follows. */
class SettingFlagsTest {
  @Test
  void theHelpListsEverySetting() {
    String help = Fluxfit.run("fit", "--help", "all").out().replaceAll("\\s", "");
    for (Setting<?> setting : Setting.all()) {
      String entry =
          "--"
              + setting.name()
              + (setting.type() == Boolean.class ? "" : "=" + setting.label())
              + setting.help();
      assertThat(help).containsOnlyOnce(entry.replaceAll("\\s", ""));
    }
  }

  @Test
  void aFlagReachesTheSettingsAndTheOthersKeepTheirDefaults() {
    FitCommand command = new FitCommand();
    OptionParser.of(command).parseArgs("y ~ x", "--l2", "0.5", "--stale-after", "2m", "--seed=7");
    Settings settings =
        command
            .options()
            .builder(Formula.parse("y ~ x").bindWithoutHeader(List.of()))
            .build()
            .settings();
    assertThat(settings.get(Setting.L2)).isEqualTo(0.5);
    assertThat(settings.get(Setting.STALE_AFTER)).isEqualTo(Duration.ofMinutes(2));
    assertThat(settings.get(Setting.SEED)).isEqualTo(7);
    assertThat(settings.get(Setting.MAX_KEYS)).isEqualTo(1_000_000);
  }

  @Test
  void aSettingIsAKeyInYamlAndItsCheckNamesTheFlag(@TempDir Path folder) throws Exception {
    Path fits = folder.resolve("fits.yaml");
    Files.writeString(fits, "fits:\n  - {formula: y ~ x, source: '-', max-keys: 0}\n");
    assertThat(Fluxfit.pipe("x,y\n1,2\n", "run", fits.toString()).err())
        .contains("line 2: --max-keys must be at least 1, not 0");
  }
}
