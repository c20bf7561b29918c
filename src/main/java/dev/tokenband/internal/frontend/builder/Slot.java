package dev.tokenband.internal.frontend.builder;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Annotations with the same slot are alternatives: a test has at most one of them. */
@Target(ElementType.ANNOTATION_TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface Slot {
  String SERVER = "server";
  String SCENARIO = "scenario";
  String LOAD = "load";

  String value();
}
