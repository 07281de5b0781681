package io.fluxfit.view;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType.LaunchOptions;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import io.fluxfit.testing.Programs;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** The browsers on the PATH. Each is started once, for all tests. */
final class Browsers implements TestTemplateInvocationContextProvider {
  enum Kind {
    CHROMIUM,
    FIREFOX
  }

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    return Arrays.stream(context.getRequiredTestMethod().getAnnotation(InEachBrowser.class).value())
        .map(kind -> new Invocation(kind, context));
  }

  private record Invocation(Kind kind, ExtensionContext context)
      implements TestTemplateInvocationContext {
    @Override
    public String getDisplayName(int index) {
      return kind.name();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(new Tabs(this::browser));
    }

    private Browser browser() {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(Running.class, key -> new Running(), Running.class)
          .browser(kind);
    }
  }

  private static final class Running implements AutoCloseable {
    private final Map<Kind, Browser> browsers = new EnumMap<>(Kind.class);
    private final Playwright playwright;

    Running() {
      String node = Programs.require("node").toString();
      playwright =
          Playwright.create(
              new Playwright.CreateOptions()
                  .setEnv(
                      Map.of(
                          "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                          "1",
                          "PLAYWRIGHT_NODEJS_PATH",
                          node)));
      PlaywrightAssertions.setDefaultAssertionTimeout(Tabs.PATIENCE_MILLIS);
    }

    Browser browser(Kind kind) {
      return browsers.computeIfAbsent(kind, key -> key == Kind.CHROMIUM ? chromium() : firefox());
    }

    private Browser chromium() {
      return playwright
          .chromium()
          .launch(
              new LaunchOptions()
                  .setExecutablePath(Programs.require("chromium"))
                  .setArgs(List.of("--enable-unsafe-swiftshader")));
    }

    // This channel drives an unpatched Firefox, over WebDriver BiDi.
    private Browser firefox() {
      return playwright
          .firefox()
          .launch(
              new LaunchOptions()
                  .setChannel("moz-firefox")
                  .setExecutablePath(Programs.require("firefox-esr")));
    }

    @Override
    public void close() {
      playwright.close();
    }
  }
}
