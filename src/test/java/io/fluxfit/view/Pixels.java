package io.fluxfit.view;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Page;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntPredicate;
import javax.imageio.ImageIO;

/** Reads what the page has drawn. */
final class Pixels {
  /** The opaque pixels of an element's canvases that have the first optimizer's colour. */
  private static final String PATH_PIXELS =
      """
      host => [...host.querySelectorAll('canvas')].reduce((sum, canvas) => {
        const context = canvas.getContext('2d');
        if (!context || !canvas.width) return sum;
        const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
        for (let i = 0; i < data.length; i += 4)
          if (data[i] > 200 && data[i + 1] < 170 && data[i + 2] < 110 && data[i + 3] > 200) sum++;
        return sum;
      }, 0)""";

  private Pixels() {}

  /** How much of a path, a curve or a line is drawn in this element. */
  static int ofPath(Page page, String selector) {
    return ((Number) page.locator(selector).evaluate(PATH_PIXELS)).intValue();
  }

  /** Saves a chart as a user would, and counts the picture's pixels that have such a colour. */
  static long saved(Page page, String selector, IntPredicate rgb) throws IOException {
    Download download = page.waitForDownload(() -> page.locator(selector + " .save").click());
    assertThat(download.suggestedFilename()).endsWith(".png");
    BufferedImage picture = ImageIO.read(download.path().toFile());
    int width = picture.getWidth();
    return Arrays.stream(picture.getRGB(0, 0, width, picture.getHeight(), null, 0, width))
        .filter(rgb)
        .count();
  }

  static void awaitDrawing(Page page, String... selectors) {
    for (String selector : selectors) page.waitForCondition(() -> ofPath(page, selector) > 30);
  }
}
