package io.fluxfit.view;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;

/** A flat chart under the pointer. Places are shares of its sides, from the bottom left. */
record Chart(Page page, String selector) {
  Locator part(String name) {
    return page.locator(selector + " " + name);
  }

  /** What the chart says of this place, with ordinary minus signs. */
  String readAt(double across, double up) {
    moveTo(box(), across, up);
    return part(".readout").textContent().replace('\u2212', '-');
  }

  void drag(double left, double bottom, double right, double top) {
    BoundingBox box = box();
    moveTo(box, left, bottom);
    page.mouse().down();
    moveTo(box, right, top);
    page.mouse().up();
  }

  private BoundingBox box() {
    part(".u-over").scrollIntoViewIfNeeded();
    return part(".u-over").boundingBox();
  }

  private void moveTo(BoundingBox box, double across, double up) {
    page.mouse().move(box.x + across * box.width, box.y + (1 - up) * box.height);
  }
}
