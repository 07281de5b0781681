package io.fluxfit.view;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** One test's pages in one browser. A script error or a breach of the page's policy fails it. */
final class Tabs implements ParameterResolver, AfterEachCallback {
  static final int PATIENCE_MILLIS = Integer.getInteger("browser.patience", 60_000);

  private static final Pattern OF_CONNECTION =
      Pattern.compile("Failed to (load|fetch)|NetworkError");

  private final Supplier<Browser> browser;
  private final List<Page> pages = new ArrayList<>();
  private final List<String> errors = new ArrayList<>();

  Tabs(Supplier<Browser> browser) {
    this.browser = browser;
  }

  Page open(Browser.NewPageOptions options) {
    Page page = browser.get().newPage(options);
    pages.add(page);
    page.setDefaultTimeout(PATIENCE_MILLIS);
    // Firefox reports a logged error as the bare word, whatever its message.
    page.addInitScript(
        "{ const warn = console.warn; console.warn = (...parts) => warn(parts.join(' ')); }");
    page.onPageError(errors::add);
    page.onConsoleMessage(
        message -> {
          String text = message.text();
          boolean fault = message.type().equals("error") || text.contains("Error");
          if (fault && !OF_CONNECTION.matcher(text).find()) errors.add(text);
        });
    return page;
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return List.of(Page.class, Tabs.class).contains(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Tabs.class ? this : flat();
  }

  /** Without WebGL, which is slow where a processor has to do it. */
  private Page flat() {
    Page page = open(new Browser.NewPageOptions().setViewportSize(1200, 800));
    page.addInitScript(
        """
        const real = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind) {
          return kind === '2d' ? real.call(this, kind) : null;
        };""");
    return page;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    pages.forEach(page -> page.context().close());
    assertThat(errors).as("errors in the browser").isEmpty();
  }
}
