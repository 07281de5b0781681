package io.fluxfit.view;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A test that runs once in each browser. It takes a {@code Page}, which has no WebGL, or {@link
 * Tabs} to open one that has.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(Browsers.class)
@interface InEachBrowser {
  Browsers.Kind[] value() default {Browsers.Kind.CHROMIUM, Browsers.Kind.FIREFOX};
}
